package io.teraleaf.core.convert;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Display;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigDecimal;
import java.math.BigInteger;

/** Assigns to a FLOAT or DOUBLE column. */
final class FloatingConversion implements Assignment.Conversion {
  private final ColumnSchema column;
  private final boolean single;
  private final Display display;
  private final double minimum;
  private final double maximum;
  private final NumberParser parser = new NumberParser();

  FloatingConversion(ColumnSchema column) {
    this.column = column;
    single = column.type().kind() == TypeKind.FLOAT;
    display = column.type().display();
    double largest = single ? Float.MAX_VALUE : Double.MAX_VALUE;
    maximum = display.fixesDecimals() ? Math.min(largest, allNines(display)) : largest;
    minimum = column.type().unsigned() ? 0 : -maximum;
  }

  private static double allNines(Display display) {
    return new BigDecimal(
            BigInteger.TEN.pow(display.width()).subtract(BigInteger.ONE), display.decimals())
        .doubleValue();
  }

  private double rounded(double number) {
    return display.fixesDecimals() && Double.isFinite(number) ? display.round(number) : number;
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    double[] result = new double[values.size()];
    for (int row = 0; row < result.length; row++) {
      if (values.isNull(row)) {
        continue;
      }
      double number = rounded(read(from, values, row));
      if (!(number >= minimum && number <= maximum)) {
        throw RejectedValue.outOfRange(column, row);
      }
      result[row] = single ? (float) number : number;
    }
    return new DoubleVector(result, values.nulls(), result.length);
  }

  @Override
  public Value nearest(SqlType from, ColumnVector values, int row) {
    if (values instanceof BytesVector text) {
      parser.parse(text.data(), text.starts()[row], text.ends()[row]);
    }
    double number =
        Math.clamp(
            rounded(from.isString() ? parser.toDouble() : read(from, values, row)),
            minimum,
            maximum);
    return Value.of(single ? (float) number : number);
  }

  private double read(SqlType from, ColumnVector values, int row) {
    if (values instanceof BytesVector text) {
      if (parser.parse(text.data(), text.starts()[row], text.ends()[row])
          != NumberParser.Outcome.VALID) {
        String what = column.type().kind().name();
        throw RejectedValue.incorrect(ErrorCode.INCORRECT_VALUE, what, column, from, text, row);
      }
      return parser.toDouble();
    }
    if (values instanceof DoubleVector doubles) {
      // The FLOAT nearest to 999.99 is above it, and must still fit where it came from.
      double number = doubles.values()[row];
      return from.display().fixesDecimals() ? from.display().round(number) : number;
    }
    return from.isTemporal()
        ? Temporals.toNumber(from, ((LongVector) values).values()[row]).doubleValue()
        : Decimals.toDouble(values, row, from.scale());
  }
}
