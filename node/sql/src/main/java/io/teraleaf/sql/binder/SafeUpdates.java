package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import java.util.List;

/** The rule of {@code sql_safe_updates}. It goes by the statement's text, not by its plan. */
final class SafeUpdates {
  private SafeUpdates() {}

  /** Whether a condition on a table's columns narrows the first column of a key. */
  static boolean usesKey(Expression condition, TableSchema table) {
    return switch (condition) {
      case Expression.And(List<Expression> terms) ->
          terms.stream().anyMatch(term -> usesKey(term, table));
      case Expression.Or(List<Expression> terms) ->
          terms.stream().allMatch(term -> usesKey(term, table));
      case Expression.Not(Expression test) ->
          test instanceof Expression.InList && usesKey(test, table);
      case Expression.Comparison(ComparisonOperator _, Expression left, Expression right) ->
          (isKey(left, table) && right.inputColumns().isEmpty())
              || (isKey(right, table) && left.inputColumns().isEmpty());
      case Expression.InList _, Expression.InSubquery _, Expression.IsNull _ ->
          testsKeyAlone(condition, table);
      case Expression.Call call -> call.function().equals("like") && testsKeyAlone(call, table);
      default -> false;
    };
  }

  private static boolean testsKeyAlone(Expression test, TableSchema table) {
    return isKey(test.children().getFirst(), table)
        && test.children().stream().skip(1).allMatch(other -> other.inputColumns().isEmpty());
  }

  private static boolean isKey(Expression operand, TableSchema table) {
    return switch (operand) {
      case Expression.ColumnRef column -> table.leadsKey(column.index());
      case Expression.Cast cast -> isKey(cast.operand(), table);
      case Expression.Call call ->
          call.function().equals("$from_utc") && testsKeyAlone(call, table);
      default -> false;
    };
  }

  /** Refuses the statement, or else keeps its plan from the connections that would. */
  static void noteUnsafe(BindingContext context) {
    if (context.session().safeUpdates()) {
      throw new SqlException(
          ErrorCode.UNSAFE_UPDATE,
          "You are using safe update mode and you tried to update a table without a WHERE that uses a KEY column.");
    }
    context.assumptions().addUnsafeUpdate();
  }
}
