package io.teraleaf.execution.function.call;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.sql.expression.Expression.Call;

/** Hides MySQL's zero date from the functions that need a day of the calendar. */
final class ZeroDates {
  private ZeroDates() {}

  /** The arguments with NULL for each zero date. */
  static ColumnVector[] asNulls(Call call, ColumnVector[] arguments, int size) {
    ColumnVector[] result = arguments;
    for (int i = 0; i < arguments.length; i++) {
      SqlType type = call.arguments().get(i).type();
      if (type.isTemporal() && type.kind() != TypeKind.TIME) {
        LongVector dates = (LongVector) arguments[i];
        long zero = Temporals.zero(type.kind());
        if (least(dates.values(), size) <= zero) {
          result = result.clone();
          result[i] = withoutZero(dates, zero, size);
        }
      }
    }
    return result;
  }

  private static long least(long[] values, int size) {
    long least = 0;
    for (int row = 0; row < size; row++) {
      least = Math.min(least, values[row]);
    }
    return least;
  }

  private static LongVector withoutZero(LongVector dates, long zero, int size) {
    boolean[] nulls = new boolean[size];
    for (int row = 0; row < size; row++) {
      nulls[row] = dates.isNull(row) || dates.values()[row] == zero;
    }
    return new LongVector(dates.values(), nulls, size);
  }
}
