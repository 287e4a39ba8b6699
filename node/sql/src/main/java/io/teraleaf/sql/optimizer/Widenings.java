package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.expression.Expression;

/**
 * A union gives its inputs one type, so a condition that moves into one may find its column in a
 * cast. If that leaves the values as they are, the scan can do without it, and then seek.
 */
final class Widenings {
  private Widenings() {}

  static Expression removeFrom(Expression condition) {
    return switch (condition) {
      case Expression.Comparison _, Expression.InList _, Expression.IsNull _ ->
          condition.mapChildren(Widenings::bare);
      case Expression.And _, Expression.Or _, Expression.Not _ ->
          condition.mapChildren(Widenings::removeFrom);
      default -> condition;
    };
  }

  private static Expression bare(Expression operand) {
    return operand instanceof Expression.Cast(Expression.ColumnRef column, SqlType type)
            && onlyWidens(column.type(), type)
        ? column
        : operand;
  }

  private static boolean onlyWidens(SqlType from, SqlType to) {
    if (from.layout() != to.layout() || from.scale() != to.scale()) {
      return false;
    }
    return switch (from.kind()) {
      case TINYINT, SMALLINT, MEDIUMINT, INT -> to.equals(SqlType.BIGINT);
      case DECIMAL -> to.kind() == TypeKind.DECIMAL && to.precision() >= from.precision();
      case CHAR, VARCHAR ->
          to.kind() == TypeKind.VARCHAR
              && to.collation() == from.collation()
              && to.length() >= from.length();
      default -> false;
    };
  }
}
