package io.teraleaf.execution.function.cast;

import io.teraleaf.core.convert.ListedValues;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Rows;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.sql.expression.CommonTypes;

/** Converts a vector from any type to any other. */
public final class Casts {
  private Casts() {}

  public static ColumnVector apply(
      ColumnVector values, SqlType from, SqlType to, Workspace workspace) {
    if (from.kind() == TypeKind.NULL || to.kind() == TypeKind.NULL) {
      return ColumnVector.repeat(to.layout(), Value.NULL, values.size());
    }
    Rows rows = new Rows(workspace, values.size(), values.nulls());
    if (to.isJson()) {
      return JsonCasts.parse((BytesVector) values, from, "cast_as_json", 1, rows);
    }
    if (to.isString()) {
      return StringCasts.apply(values, from, to, rows);
    }
    if (from.isJson()) {
      return JsonCasts.toScalars((BytesVector) values, to, workspace);
    }
    if (from.isListed() && to.isNumeric()) {
      SqlType number = ListedValues.numberType(from);
      ColumnVector numbers = ListedValues.numbers(from, (BytesVector) values);
      return number.equals(to) ? numbers : apply(numbers, number, to, workspace);
    }
    if (to.kind() == TypeKind.YEAR) {
      return TemporalCasts.toYear(values, from, rows);
    }
    return to.isTemporal()
        ? TemporalCasts.apply(values, from, to, rows)
        : NumberCasts.apply(values, from, to, rows);
  }

  /** Whether the cast is sure neither to fail nor to warn. */
  public static boolean isHarmless(SqlType from, SqlType to) {
    if (from.isExact() && to.kind() == TypeKind.DECIMAL) {
      return to.scale() >= from.scale()
          && to.precision() - to.scale() >= from.precision() - from.scale();
    }
    if (from.isString() && to.isString()) {
      return !to.isJson() && StringCasts.keepsLength(from, to) && !StringCasts.decodes(from, to);
    }
    return from.kind() == TypeKind.NULL
        || ((from.isNumeric() || from.isListed()) && to.equals(SqlType.DOUBLE))
        || (from.kind() == TypeKind.DATE && CommonTypes.hasDateAndTime(to));
  }

  static void warnOfTruncation(Rows rows, String typeName, String value) {
    rows.workspace()
        .warn(
            ErrorCode.TRUNCATED_WRONG_VALUE,
            "Truncated incorrect " + typeName + " value: '" + value + "'");
  }
}
