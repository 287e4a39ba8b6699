package io.teraleaf.core.convert;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import it.unimi.dsi.fastutil.ints.IntList;

/** Assigns to a YEAR column. */
final class YearConversion implements Assignment.Conversion {
  private final ColumnSchema column;
  private final ExactConversion integers;

  YearConversion(ColumnSchema column) {
    this.column = column;
    integers = new ExactConversion(ColumnSchema.of(column.name(), SqlType.INT));
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    boolean ofDates = from.isTemporal() && from.kind() != TypeKind.TIME;
    long[] numbers =
        ((LongVector) (ofDates ? values : integers.convert(from, values, shortenedRows))).values();
    long[] years = new long[values.size()];
    for (int row = 0; row < years.length; row++) {
      if (values.isNull(row)) {
        continue;
      }
      if (values instanceof BytesVector text) {
        years[row] = Years.ofText(numbers[row], text.length(row));
      } else {
        years[row] = ofDates ? Years.ofDate(from, numbers[row]) : Years.ofNumber(numbers[row]);
      }
      if (years[row] == Years.INVALID) {
        throw RejectedValue.outOfRange(column, row);
      }
    }
    return new LongVector(years, values.nulls(), years.length);
  }

  @Override
  public Value nearest(SqlType from, ColumnVector values, int row) {
    long number = ((Value.OfLong) integers.nearest(from, values, row)).value();
    return Value.of(Math.max(0, Years.ofNumber(number)));
  }
}
