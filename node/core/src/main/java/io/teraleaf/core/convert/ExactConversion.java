package io.teraleaf.core.convert;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Assigns to an integer or DECIMAL column. */
final class ExactConversion implements Assignment.Conversion {
  private final ColumnSchema column;
  private final SqlType type;
  private final BigInteger minimum;
  private final BigInteger maximum;

  /** The range as far as longs reach, without {@link Decimals#OVERFLOW}. */
  private final long quickMinimum;

  private final long quickMaximum;
  private final NumberParser parser = new NumberParser();

  ExactConversion(ColumnSchema column) {
    this.column = column;
    type = column.type();
    minimum = Decimals.minimum(type);
    maximum = Decimals.maximum(type);
    quickMinimum = minimum.max(BigInteger.valueOf(-Long.MAX_VALUE)).longValue();
    quickMaximum = maximum.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    if (from.isExact() && isUnchanged(from, values)) {
      return values;
    }
    int size = values.size();
    long[] quick = new long[size];
    int row = convertQuickly(from, values, 0, quick, shortenedRows);
    if (row == size) {
      LongVector longs = new LongVector(quick, values.nulls(), size);
      return type.layout() == Layout.WIDE ? WideVector.widen(longs) : longs;
    }
    VectorBuilder result = new VectorBuilder(type.layout(), size);
    for (int done = 0; ; row = convertQuickly(from, values, row + 1, quick, shortenedRows)) {
      for (; done < row; done++) {
        appendQuick(result, values.isNull(done), quick[done]);
      }
      if (row == size) {
        return result.build();
      }
      BigInteger unscaled = convertSlowly(from, values, row, shortenedRows);
      if (type.layout() == Layout.WIDE) {
        result.appendWide(unscaled);
      } else {
        result.appendLong(unscaled.longValue());
      }
      done++;
    }
  }

  @Override
  public Value nearest(SqlType from, ColumnVector values, int row) {
    BigInteger unscaled = Decimals.unscaled(read(from, values, row), type.scale());
    return Decimals.value(type, unscaled.max(minimum).min(maximum));
  }

  private void appendQuick(VectorBuilder result, boolean isNull, long value) {
    if (isNull) {
      result.appendNull();
    } else if (type.layout() == Layout.WIDE) {
      result.appendWide(value >> 63, value);
    } else {
      result.appendLong(value);
    }
  }

  private boolean isUnchanged(SqlType from, ColumnVector values) {
    if (from.scale() != type.scale()
        || type.layout() != Layout.LONG
        || !(values instanceof LongVector longs)) {
      return false;
    }
    long[] numbers = longs.values();
    boolean inRange = true;
    for (int row = 0; row < longs.size(); row++) {
      inRange &= isInQuickRange(numbers[row]);
    }
    return inRange;
  }

  private boolean isInQuickRange(long unscaled) {
    return unscaled >= quickMinimum && unscaled <= quickMaximum;
  }

  /** Converts rows while longs suffice and all is well, and gives the row at which it stopped. */
  private int convertQuickly(
      SqlType from, ColumnVector values, int first, long[] result, IntList shortenedRows) {
    if (values instanceof BytesVector text) {
      return parseQuickly(text, first, result, shortenedRows);
    }
    for (int row = first; row < result.length; row++) {
      if (values.isNull(row)) {
        continue;
      }
      long unscaled;
      boolean rounded;
      if (values instanceof DoubleVector doubles) {
        double number = doubles.values()[row];
        unscaled = type.isInteger() ? nearestEven(number) : Decimals.unscaled(number, type.scale());
        rounded = !type.isInteger() && Decimals.toDouble(unscaled, type.scale()) != number;
      } else {
        long digits = from.isExact() ? narrowDigits(values, row) : Decimals.OVERFLOW;
        if (digits == Decimals.OVERFLOW || (digits < 0 && type.unsigned())) {
          return row;
        }
        unscaled = Decimals.rescale(digits, from.scale(), type.scale());
        rounded =
            from.scale() > type.scale()
                && Decimals.rescale(unscaled, type.scale(), from.scale()) != digits;
      }
      if (!isInQuickRange(unscaled)) {
        return row;
      }
      result[row] = unscaled;
      noteIf(rounded, row, shortenedRows);
    }
    return result.length;
  }

  private static long nearestEven(double number) {
    return Math.abs(number) < 0x1p63 ? (long) Math.rint(number) : Decimals.OVERFLOW;
  }

  private static long narrowDigits(ColumnVector values, int row) {
    if (values instanceof WideVector wide) {
      return wide.fitsLong(row) ? wide.low()[row] : Decimals.OVERFLOW;
    }
    return ((LongVector) values).values()[row];
  }

  private int parseQuickly(BytesVector text, int first, long[] result, IntList shortenedRows) {
    byte[] data = text.data();
    int[] starts = text.starts();
    int[] ends = text.ends();
    boolean[] nulls = text.nulls();
    int scale = type.scale();
    for (int row = first; row < result.length; row++) {
      if (nulls != null && nulls[row]) {
        continue;
      }
      long unscaled = NumberParser.parsePlain(data, starts[row], ends[row], scale);
      if (!isInQuickRange(unscaled)) {
        if (parser.parse(data, starts[row], ends[row]) != NumberParser.Outcome.VALID) {
          return row;
        }
        unscaled = parser.toLong(scale);
        if (!isInQuickRange(unscaled)) {
          return row;
        }
        noteIf(parser.isRoundedAt(scale), row, shortenedRows);
      }
      result[row] = unscaled;
    }
    return result.length;
  }

  private BigInteger convertSlowly(
      SqlType from, ColumnVector values, int row, IntList shortenedRows) {
    NumberParser.Outcome outcome = NumberParser.Outcome.VALID;
    if (values instanceof BytesVector text) {
      outcome = parser.parse(text.data(), text.starts()[row], text.ends()[row]);
      if (outcome == NumberParser.Outcome.NO_NUMBER
          || (outcome == NumberParser.Outcome.TRAILING_JUNK && !type.isInteger())) {
        String what = type.isInteger() ? "integer" : "decimal";
        throw RejectedValue.incorrect(ErrorCode.INCORRECT_VALUE, what, column, from, text, row);
      }
    }
    BigDecimal number = read(from, values, row);
    BigInteger unscaled = Decimals.unscaled(number, type.scale());
    if (unscaled.compareTo(minimum) < 0
        || unscaled.compareTo(maximum) > 0
        || (type.unsigned() && from.isExact() && number.signum() < 0)) {
      throw RejectedValue.outOfRange(column, row);
    }
    if (outcome == NumberParser.Outcome.TRAILING_JUNK) {
      throw RejectedValue.of(ErrorCode.DATA_TRUNCATED, "Data truncated", column, row);
    }
    noteIf(new BigDecimal(unscaled, type.scale()).compareTo(number) != 0, row, shortenedRows);
    return unscaled;
  }

  private BigDecimal read(SqlType from, ColumnVector values, int row) {
    if (values instanceof BytesVector text) {
      parser.parse(text.data(), text.starts()[row], text.ends()[row]);
      return parser.toBigDecimal();
    }
    if (values instanceof DoubleVector doubles) {
      double value = doubles.values()[row];
      return type.isInteger() ? new BigDecimal(Math.rint(value)) : BigDecimal.valueOf(value);
    }
    return from.isTemporal()
        ? Temporals.toNumber(from, roundedTime(from, ((LongVector) values).values()[row]))
        : Decimals.toBigDecimal(values, row, from.scale());
  }

  /** Rounding comes before the digits are joined, so that 59.6 seconds carry into the minute. */
  private long roundedTime(SqlType from, long value) {
    if (!type.isInteger() || from.kind() == TypeKind.DATE) {
      return value;
    }
    return from.kind() == TypeKind.TIME ? Temporals.roundTime(value, 0) : Temporals.round(value, 0);
  }

  private void noteIf(boolean rounded, int row, IntList shortenedRows) {
    if (rounded && !type.isInteger()) {
      shortenedRows.add(row);
    }
  }
}
