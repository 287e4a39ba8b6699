package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigDecimal;
import java.math.MathContext;

/** Assigns to a column of text or bytes. */
final class StringConversion implements Assignment.Conversion {
  private static final int MAX_SHOWN_BAD_BYTES = 6;
  private static final int MAX_DOUBLE_DIGITS = 17;

  private final ColumnSchema column;
  private final SqlType type;
  private final CharacterSet characterSet;

  StringConversion(ColumnSchema column) {
    this.column = column;
    type = column.type();
    characterSet = type.collation().characterSet();
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    BytesVector text =
        values instanceof DoubleVector doubles && from.display().isPlain()
            ? printToFit(from, doubles)
            : ValueText.ofVector(from, values);
    if (type.collation() == Collation.BINARY) {
      CharacterSet source = from.collation().characterSet();
      return fitBytes(source.needsTranscoding() ? Transcoding.encode(source, text) : text);
    }
    return from.hasBinaryText() && characterSet.needsTranscoding()
        ? fitText(decoded(text), false, shortenedRows)
        : fitText(text, from.hasBinaryText(), shortenedRows);
  }

  /**
   * As much of the start as is well formed and fits, with question marks for foreign characters.
   */
  @Override
  public Value nearest(SqlType from, ColumnVector values, int row) {
    BytesVector given = ValueText.ofVector(from, values.slice(row, 1));
    int start = given.starts()[0];
    ByteWriter text = new ByteWriter();
    int end;
    if (type.collation() == Collation.BINARY) {
      Transcoding.encode(
          from.collation().characterSet(), given.data(), start, given.ends()[0], text);
      end = (int) Math.min(text.size(), type.length());
    } else {
      ByteWriter valid = new ByteWriter();
      CharacterSet source = from.hasBinaryText() ? characterSet : CharacterSet.UTF8MB4;
      Transcoding.decode(source, given.data(), start, given.ends()[0], valid);
      Transcoding.narrow(characterSet, valid.array(), 0, valid.size(), text);
      end = Utf8.validUntil(text.array(), 0, endToFit(text.array(), 0, text.size()));
    }
    BytesVector kept = new BytesVector(text.array(), new int[1], new int[] {end}, null, 1);
    return convert(type, kept, new IntArrayList()).get(0);
  }

  private BytesVector decoded(BytesVector bytes) {
    return Transcoding.rewritten(
        bytes,
        (out, row) -> {
          int end = bytes.ends()[row];
          int valid = Transcoding.decode(characterSet, bytes.data(), bytes.starts()[row], end, out);
          if (valid < end) {
            throw malformed(bytes.data(), valid, end, row);
          }
        });
  }

  /** A floating number gives up digits after its point to fit a narrow column. */
  private BytesVector printToFit(SqlType from, DoubleVector doubles) {
    VectorBuilder result = new VectorBuilder(Layout.BYTES, doubles.size());
    ByteWriter text = new ByteWriter();
    for (int row = 0; row < doubles.size(); row++) {
      if (doubles.isNull(row)) {
        result.appendNull();
        continue;
      }
      double number = doubles.values()[row];
      text.truncate(0);
      FloatingText.append(text, from, number);
      for (int digits = MAX_DOUBLE_DIGITS; text.size() > type.length() && digits > 0; digits--) {
        BigDecimal rounded = BigDecimal.valueOf(number).round(new MathContext(digits));
        if (rounded.scale() >= 0) {
          text.truncate(0);
          FloatingText.append(text, from, rounded.doubleValue());
        }
      }
      result.appendBytes(text.array(), 0, text.size());
    }
    return (BytesVector) result.build();
  }

  private ColumnVector fitBytes(BytesVector bytes) {
    for (int row = 0; row < bytes.size(); row++) {
      if (bytes.length(row) > type.length() && !bytes.isNull(row)) {
        throw tooLong(row);
      }
    }
    return type.kind() == TypeKind.CHAR ? padWithZeros(bytes) : bytes;
  }

  private BytesVector padWithZeros(BytesVector bytes) {
    int width = (int) type.length();
    int size = bytes.size();
    byte[] padded = new byte[Math.multiplyExact(width, size)];
    int[] starts = new int[size];
    int[] ends = new int[size];
    for (int row = 0; row < size; row++) {
      starts[row] = row * width;
      ends[row] = starts[row] + width;
      if (!bytes.isNull(row)) {
        System.arraycopy(bytes.data(), bytes.starts()[row], padded, starts[row], bytes.length(row));
      }
    }
    return new BytesVector(padded, starts, ends, bytes.nulls(), size);
  }

  private BytesVector fitText(BytesVector text, boolean unchecked, IntList shortenedRows) {
    byte[] data = text.data();
    int[] starts = text.starts();
    int[] ends = text.ends();
    boolean[] nulls = text.nulls();
    boolean trims = type.kind() == TypeKind.CHAR;
    long limit = type.length();
    boolean copied = false;
    for (int row = 0; row < text.size(); row++) {
      if (nulls != null && nulls[row]) {
        continue;
      }
      int start = starts[row];
      int end = ends[row];
      if (unchecked && !Utf8.isValid(data, start, end)) {
        throw malformed(data, Utf8.validUntil(data, start, end), end, row);
      }
      int held = Transcoding.heldUntil(characterSet, data, start, end);
      if (held < end) {
        throw foreign(data, held, end, row);
      }
      if (end - start > limit) {
        end = cutSpaces(data, start, end, row);
        if (end < ends[row] && !trims) {
          shortenedRows.add(row);
        }
      }
      while (trims && end > start && data[end - 1] == ' ') {
        end--;
      }
      if (end != ends[row]) {
        ends = copied ? ends : ends.clone();
        copied = true;
        ends[row] = end;
      }
    }
    return new BytesVector(data, starts, ends, nulls, text.size());
  }

  /** Where the text must end to fit; only white space may lie beyond. */
  private int cutSpaces(byte[] data, int from, int to, int row) {
    int end = endToFit(data, from, to);
    if (Digits.skipSpaces(data, end, to) < to) {
      throw tooLong(row);
    }
    return end;
  }

  private int endToFit(byte[] data, int from, int to) {
    return type.kind() == TypeKind.TEXT
        ? Transcoding.skipBytes(characterSet, data, from, to, type.length())
        : Utf8.skip(data, from, to, type.length());
  }

  private RejectedValue foreign(byte[] data, int from, int to, int row) {
    String character = Utf8.excerpt(data, from, Utf8.skip(data, from, to, 1), 1);
    return RejectedValue.of(
        ErrorCode.INCORRECT_VALUE,
        "Incorrect string value: '%s' is not in %s".formatted(character, characterSet.sqlName()),
        column,
        row);
  }

  private RejectedValue tooLong(int row) {
    return RejectedValue.of(ErrorCode.DATA_TOO_LONG, "Data too long", column, row);
  }

  private RejectedValue malformed(byte[] data, int from, int to, int row) {
    String shown = Utf8.excerpt(data, from, to, MAX_SHOWN_BAD_BYTES);
    return RejectedValue.of(
        ErrorCode.INCORRECT_VALUE, "Incorrect string value: '" + shown + "'", column, row);
  }
}
