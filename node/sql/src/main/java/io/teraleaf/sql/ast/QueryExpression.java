package io.teraleaf.sql.ast;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Anything that gives rows. Parentheses leave no trace. */
public sealed interface QueryExpression
    permits QueryNode,
        QueryExpression.Compound,
        QueryExpression.Ordered,
        QueryExpression.Rows,
        QueryExpression.With,
        CommonTable {

  /** Set operations, done from left to right. */
  record Compound(QueryExpression first, List<Step> steps) implements QueryExpression {
    public List<QueryExpression> operands() {
      return Stream.concat(Stream.of(first), steps.stream().map(Step::operand)).toList();
    }
  }

  record Step(SetOperator operator, boolean all, QueryExpression operand) {}

  enum SetOperator {
    UNION,
    INTERSECT,
    EXCEPT
  }

  /** An ORDER BY or a LIMIT that sees only the result of a query. */
  record Ordered(
      QueryExpression body, List<QueryNode.Ordering> orderBy, QueryNode.@Nullable Range limit)
      implements QueryExpression {}

  /** {@code VALUES ROW(...), ...}. */
  record Rows(List<List<ExpressionNode>> rows) implements QueryExpression {}

  /** Marks where common tables are defined, which decides what outer columns they can see. */
  record With(List<CommonTable> tables, QueryExpression body) implements QueryExpression {}
}
