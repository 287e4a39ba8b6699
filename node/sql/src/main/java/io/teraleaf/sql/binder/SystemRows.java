package io.teraleaf.sql.binder;

import io.teraleaf.core.type.Value;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.session.SessionFunction;
import io.teraleaf.sql.session.SystemTable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists the rows of a system table, sparing those about tables that the query rules out. */
final class SystemRows {
  private SystemRows() {}

  static Plan of(BindingContext context, QueryNode query, QueryNode.StoredTable stored) {
    SystemTable table =
        context
            .systemTable(stored.table().name())
            .about(
                required(context, query, stored, "TABLE_SCHEMA"),
                required(context, query, stored, "TABLE_NAME"));
    context.serveOnce();
    return BindingContext.constantRows(table.schema().types(), table.rows());
  }

  /** The text that WHERE compares the column to, if every row of the result must equal it. */
  private static @Nullable String required(
      BindingContext context, QueryNode query, QueryNode.StoredTable stored, String column) {
    List<ExpressionNode> terms = query.where() == null ? List.of() : terms(query.where()).toList();
    for (ExpressionNode term : terms) {
      if (term instanceof ExpressionNode.Compare compare
          && compare.operator() == ComparisonOperator.EQUAL
          && compare.left() instanceof ExpressionNode.ColumnName name
          && name.name().equalsIgnoreCase(column)
          && name.database() == null
          && (name.table() == null
              ? query.from() instanceof QueryNode.StoredTable
              : name.table().equals(stored.alias()))) {
        return text(context, compare.right());
      }
    }
    return null;
  }

  private static Stream<ExpressionNode> terms(ExpressionNode condition) {
    return condition instanceof ExpressionNode.Conjunction(List<ExpressionNode> terms)
        ? terms.stream().flatMap(SystemRows::terms)
        : Stream.of(condition);
  }

  private static @Nullable String text(BindingContext context, ExpressionNode value) {
    return switch (value) {
      case ExpressionNode.Constant constant
          when context.literal(constant).value() instanceof Value.OfBytes bytes ->
          bytes.text();
      case ExpressionNode.FunctionCall call when call.name().equals("database") ->
          context.session().function(SessionFunction.DATABASE).value()
                  instanceof Value.OfBytes bytes
              ? bytes.text()
              : null;
      default -> null;
    };
  }
}
