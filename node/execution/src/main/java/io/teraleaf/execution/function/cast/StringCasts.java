package io.teraleaf.execution.function.cast;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Transcoding;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Rows;
import java.util.HexFormat;

/** Casts to strings. CHAR and VARCHAR cut to their length, and BINARY also pads to it. */
final class StringCasts {
  private static final byte[] ZERO_BYTE = {0};

  private StringCasts() {}

  static BytesVector apply(ColumnVector values, SqlType from, SqlType to, Rows rows) {
    BytesVector strings =
        values instanceof BytesVector given
            ? given
            : rows.mapToStrings("cast", (row, out) -> out.appendValue(from, values, row));
    strings = recoded(strings, from, to, rows);
    if (keepsLength(from, to)) {
      return strings;
    }
    BytesVector cut = cut(strings, to, rows);
    if (to.kind() != TypeKind.CHAR || to.collation() != Collation.BINARY) {
      return cut;
    }
    return rows.mapToStrings(
        "cast_as_binary",
        (row, out) -> {
          out.append(cut, row);
          out.appendRepeated(ZERO_BYTE, 0, 1, to.length() - cut.length(row));
        });
  }

  private static BytesVector recoded(BytesVector strings, SqlType from, SqlType to, Rows rows) {
    CharacterSet source = from.collation().characterSet();
    CharacterSet target = to.collation().characterSet();
    if (decodes(from, to)) {
      return target.needsTranscoding() ? decoded(strings, target, rows) : validated(strings, rows);
    }
    if (!encodes(from, to)) {
      return strings;
    }
    ByteWriter text = new ByteWriter();
    return rows.mapToStrings(
        "convert",
        (row, out) -> {
          text.truncate(0);
          Transcoding.encode(
              source, strings.data(), strings.starts()[row], strings.ends()[row], text);
          out.append(text.array(), 0, text.size());
        });
  }

  private static boolean encodes(SqlType from, SqlType to) {
    return to.collation() == Collation.BINARY && from.collation().characterSet().needsTranscoding();
  }

  private static BytesVector decoded(BytesVector bytes, CharacterSet set, Rows rows) {
    ByteWriter text = new ByteWriter();
    return rows.mapToStrings(
        "convert",
        (row, out) -> {
          text.truncate(0);
          int end = bytes.ends()[row];
          int valid = Transcoding.decode(set, bytes.data(), bytes.starts()[row], end, text);
          if (valid == end) {
            out.append(text.array(), 0, text.size());
          } else {
            rows.nullAt(row, ErrorCode.INVALID_CHARACTER_STRING, invalid(set, bytes, valid, end));
          }
        });
  }

  private static String invalid(CharacterSet set, BytesVector bytes, int from, int to) {
    return "Invalid %s character string: '%s'"
        .formatted(
            set.sqlName(),
            HexFormat.of().withUpperCase().formatHex(bytes.data(), from, Math.min(to, from + 3)));
  }

  static boolean decodes(SqlType from, SqlType to) {
    return from.hasBinaryText() && to.collation() != Collation.BINARY;
  }

  /** Whether the target is unbounded, or differs only as COLLATE makes it differ. */
  static boolean keepsLength(SqlType from, SqlType to) {
    return to.kind() == TypeKind.TEXT
        || (to.collation() != Collation.BINARY && from.withCollation(to.collation()).equals(to));
  }

  private static BytesVector validated(BytesVector strings, Rows rows) {
    return rows.mapToRanges(
        strings,
        row -> {
          int end = strings.ends()[row];
          int valid = Utf8.validUntil(strings.data(), strings.starts()[row], end);
          if (valid == end) {
            return Rows.range(strings.starts()[row], end);
          }
          return rows.nullAt(
              row,
              ErrorCode.INVALID_CHARACTER_STRING,
              invalid(CharacterSet.UTF8MB4, strings, valid, end));
        });
  }

  private static BytesVector cut(BytesVector strings, SqlType to, Rows rows) {
    boolean binary = to.collation() == Collation.BINARY;
    return rows.mapToRanges(
        strings,
        row -> {
          int start = strings.starts()[row];
          int end = strings.ends()[row];
          if (end - start <= to.length()) {
            return Rows.range(start, end);
          }
          int kept =
              binary
                  ? start + (int) to.length()
                  : Utf8.skip(strings.data(), start, end, to.length());
          if (kept < end) {
            Casts.warnOfTruncation(
                rows,
                (binary ? "BINARY(" : "CHAR(") + to.length() + ")",
                Rows.excerpt(strings, row));
          }
          return Rows.range(start, kept);
        });
  }
}
