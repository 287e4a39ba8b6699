package io.teraleaf.core.convert;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Assigns to a BIT column. A string gives its bytes, not the number that it spells. */
final class BitConversion implements Assignment.Conversion {
  private final ColumnSchema column;
  private final SqlType type;

  BitConversion(ColumnSchema column) {
    this.column = column;
    type = column.type();
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    ColumnVector given = from.isTemporal() ? ValueText.ofVector(from, values) : values;
    long[] bits = new long[given.size()];
    for (int row = 0; row < bits.length; row++) {
      if (given.isNull(row)) {
        continue;
      }
      bits[row] =
          given instanceof BytesVector bytes ? ofBytes(bytes, row) : ofNumber(from, given, row);
      if (Long.SIZE - Long.numberOfLeadingZeros(bits[row]) > type.length()) {
        throw tooLong(row);
      }
    }
    return type.layout() == Layout.LONG
        ? new LongVector(bits, given.nulls(), bits.length)
        : new WideVector(new long[bits.length], bits, null, given.nulls(), bits.length);
  }

  @Override
  public Value nearest(SqlType from, ColumnVector values, int row) {
    return Decimals.value(type, Decimals.maximum(type));
  }

  private long ofBytes(BytesVector bytes, int row) {
    long bits = 0;
    for (int at = bytes.starts()[row]; at < bytes.ends()[row]; at++) {
      if (Long.numberOfLeadingZeros(bits) < Byte.SIZE) {
        throw tooLong(row);
      }
      bits = bits << Byte.SIZE | Byte.toUnsignedInt(bytes.data()[at]);
    }
    return bits;
  }

  private long ofNumber(SqlType from, ColumnVector numbers, int row) {
    if (numbers instanceof LongVector longs && from.scale() == 0) {
      return longs.values()[row];
    }
    BigInteger number =
        numbers instanceof DoubleVector doubles
            ? BigDecimal.valueOf(doubles.values()[row]).toBigInteger()
            : Decimals.unscaled(Decimals.toBigDecimal(numbers, row, from.scale()), 0);
    if (number.bitLength() > Long.SIZE) {
      throw tooLong(row);
    }
    return number.longValue();
  }

  private RejectedValue tooLong(int row) {
    return RejectedValue.of(ErrorCode.DATA_TOO_LONG, "Data too long", column, row);
  }
}
