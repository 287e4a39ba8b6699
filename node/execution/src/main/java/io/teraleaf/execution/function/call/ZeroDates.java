package io.teraleaf.execution.function.call;

import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.sql.expression.Expression.Call;

/** Hides dates with a zero month or day from the functions that need a day of the calendar. */
final class ZeroDates {
  private ZeroDates() {}

  /**
   * The arguments with NULL for each of them. MySQL counts on from a date such as 02-31, which is
   * refused.
   */
  static ColumnVector[] asNulls(Call call, ColumnVector[] arguments, int size) {
    ColumnVector[] result = arguments;
    for (int i = 0; i < arguments.length; i++) {
      SqlType type = call.arguments().get(i).type();
      if (type.isTemporal() && type.kind() != TypeKind.TIME) {
        LongVector dates = (LongVector) arguments[i];
        long first = type.kind() == TypeKind.DATE ? Temporals.MIN_DAY : Temporals.MIN_DATETIME;
        if (least(dates.values(), size) < first) {
          result = result.clone();
          result[i] = within(dates, type, first, size);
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

  private static LongVector within(LongVector dates, SqlType type, long first, int size) {
    boolean[] nulls = new boolean[size];
    for (int row = 0; row < size; row++) {
      long date = dates.values()[row];
      nulls[row] = dates.isNull(row) || date < first;
      if (date < first && !dates.isNull(row)) {
        long day = type.kind() == TypeKind.DATE ? date : Temporals.dayOf(date);
        if (Temporals.month(day) != 0 && Temporals.day(day) != 0) {
          throw IrregularDates.refusal("counting days from", type, date);
        }
      }
    }
    return new LongVector(dates.values(), nulls, size);
  }
}
