package io.teraleaf.core.convert;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Display;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;

/** Values as MySQL prints them. A TIMESTAMP is printed as it is, with no change of zone. */
public final class ValueText {
  private ValueText() {}

  /** Appends a row that is not NULL. */
  public static void append(ByteWriter out, SqlType type, ColumnVector vector, int row) {
    switch (vector) {
      case LongVector longs -> appendLong(out, type, longs.values()[row]);
      case BytesVector bytes -> out.writeRaw(bytes.data(), bytes.starts()[row], bytes.length(row));
      case DoubleVector doubles -> FloatingText.append(out, type, doubles.values()[row]);
      case WideVector wide when type.kind() == TypeKind.BIT ->
          appendBits(out, type, wide.low()[row]);
      case WideVector wide when wide.fitsLong(row) ->
          NumberText.appendDecimal(out, wide.low()[row], type.scale());
      case WideVector wide -> appendWide(out, wide.bigInteger(row), type.scale());
    }
  }

  /** Appends a row that is not NULL, with the zeros and decimals that its column asks for. */
  public static void appendShown(ByteWriter out, SqlType type, ColumnVector vector, int row) {
    Display display = type.display();
    int start = out.size();
    if (display.fixesDecimals()) {
      appendFixed(out, ((DoubleVector) vector).values()[row], display.decimals());
    } else {
      append(out, type, vector, row);
    }
    int length = out.size() - start;
    if (display.zeroFill() && length < display.width()) {
      int zeros = display.width() - length;
      out.extend(zeros);
      System.arraycopy(out.array(), start, out.array(), start + zeros, length);
      Arrays.fill(out.array(), start, start + zeros, (byte) '0');
    }
  }

  private static void appendFixed(ByteWriter out, double number, int decimals) {
    double digits = number * Math.pow(10, decimals);
    if (Math.abs(digits) < 1e14 && decimals <= SqlType.MAX_LONG_DIGITS) {
      NumberText.appendDecimal(out, (long) Math.rint(digits), decimals);
    } else {
      appendWide(out, Decimals.unscaled(BigDecimal.valueOf(number), decimals), decimals);
    }
  }

  /** Appends a value; NULL as that word. */
  public static void append(ByteWriter out, SqlType type, Value value) {
    switch (value) {
      case Value.Null _ -> appendBytes(out, "NULL".getBytes(UTF_8));
      case Value.OfLong(long number) -> appendLong(out, type, number);
      case Value.OfDouble(double number) -> FloatingText.append(out, type, number);
      case Value.OfWide(BigInteger number) when type.kind() == TypeKind.BIT ->
          appendBits(out, type, number.longValue());
      case Value.OfWide(BigInteger number) -> appendWide(out, number, type.scale());
      case Value.OfBytes(byte[] bytes) -> appendBytes(out, bytes);
    }
  }

  public static String of(SqlType type, Value value) {
    ByteWriter out = new ByteWriter(32);
    append(out, type, value);
    return new String(out.array(), 0, out.size(), UTF_8);
  }

  /** A value that is not NULL, as {@link #appendShown} has it. */
  public static String shown(SqlType type, Value value) {
    return ofVector(type, ColumnVector.repeat(type.layout(), value, 1)).text(0);
  }

  /** Every row as text; NULL stays NULL. */
  public static BytesVector ofVector(SqlType type, ColumnVector vector) {
    if (vector instanceof BytesVector bytes) {
      return bytes;
    }
    int size = vector.size();
    ByteWriter out = new ByteWriter(size * 12);
    int[] starts = new int[size];
    int[] ends = new int[size];
    for (int row = 0; row < size; row++) {
      starts[row] = out.size();
      if (!vector.isNull(row)) {
        appendShown(out, type, vector, row);
      }
      ends[row] = out.size();
    }
    return new BytesVector(out.array(), starts, ends, vector.nulls(), size);
  }

  private static void appendBytes(ByteWriter out, byte[] bytes) {
    out.writeRaw(bytes, 0, bytes.length);
  }

  private static void appendWide(ByteWriter out, BigInteger unscaled, int scale) {
    appendBytes(out, new BigDecimal(unscaled, scale).toPlainString().getBytes(UTF_8));
  }

  private static void appendLong(ByteWriter out, SqlType type, long value) {
    switch (type.kind()) {
      case DATE -> appendDate(out, value);
      case YEAR -> NumberText.appendDigits(out, value, 4);
      case BIT -> appendBits(out, type, value);
      case TIME -> {
        if (value < 0) {
          out.writeByte('-');
        }
        appendTime(out, Math.abs(value), type.scale());
      }
      case DATETIME, TIMESTAMP -> {
        appendDate(out, Temporals.dayOf(value));
        out.writeByte(' ');
        appendTime(out, Temporals.timeOfDay(value), type.scale());
      }
      default -> NumberText.appendDecimal(out, value, type.scale());
    }
  }

  private static void appendBits(ByteWriter out, SqlType type, long bits) {
    for (int shift = (int) (type.length() - 1) & -Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.writeByte((int) (bits >>> shift));
    }
  }

  private static void appendDate(ByteWriter out, long epochDay) {
    appendThreeParts(out, Temporals.civil(epochDay), 4, '-');
  }

  private static void appendTime(ByteWriter out, long micros, int scale) {
    long clock = Temporals.clock(micros);
    appendThreeParts(out, clock, Math.max(2, NumberText.digitCount(clock / 10_000)), ':');
    if (scale > 0) {
      long fraction = micros % Temporals.MICROS_PER_SECOND;
      out.writeByte('.');
      NumberText.appendDigits(
          out, fraction / Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - scale), scale);
    }
  }

  private static void appendThreeParts(ByteWriter out, long parts, int firstWidth, char separator) {
    NumberText.appendDigits(out, parts / 10_000, firstWidth);
    out.writeByte(separator);
    NumberText.appendDigits(out, parts / 100, 2);
    out.writeByte(separator);
    NumberText.appendDigits(out, parts, 2);
  }
}
