package io.teraleaf.sql.ast;

import io.teraleaf.core.type.Collation;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.Variable;
import io.teraleaf.sql.text.LiteralReading;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as written. Parentheses leave no trace, and {@code NOT IN} is a NOT of an IN. */
public sealed interface ExpressionNode {
  /**
   * A literal.
   *
   * @param position where its one token starts, or {@link #FIXED} if it is a word or several tokens
   */
  record Constant(Literal written, LiteralReading reading, int position) implements ExpressionNode {
    public static final int FIXED = -1;

    public static Constant fixed(Literal value) {
      return new Constant(value, LiteralReading.PLAIN, FIXED);
    }
  }

  /** A question mark, by its place among those of the statement. */
  record Placeholder(int index) implements ExpressionNode {}

  /** A hexadecimal or bit literal. */
  record Bits(byte[] bytes) implements ExpressionNode {}

  record ColumnName(@Nullable String database, @Nullable String table, String name)
      implements ExpressionNode {
    @Override
    public String toString() {
      return (database == null ? "" : database + ".") + (table == null ? "" : table + ".") + name;
    }
  }

  record VariableValue(Variable variable) implements ExpressionNode {}

  /** {@code VALUES(column)}. */
  record InsertedValue(ColumnName column) implements ExpressionNode {}

  record DefaultWord() implements ExpressionNode {}

  /** {@code DEFAULT(column)}. */
  record DefaultOf(ColumnName column) implements ExpressionNode {}

  /** An expression that a table is to keep, as the default {@code sql_mode} spells it. */
  record Spelled(String text) implements ExpressionNode {}

  /** A function by its name in lower case. */
  record FunctionCall(String name, List<ExpressionNode> arguments) implements ExpressionNode {
    public boolean isNow() {
      return List.of("now", "current_timestamp", "localtime", "localtimestamp").contains(name);
    }
  }

  /** An operator by its name in the function catalog. */
  record Operation(String name, List<ExpressionNode> operands) implements ExpressionNode {}

  /**
   * With no arguments, {@code COUNT(*)}.
   *
   * @param order that of GROUP_CONCAT or of WITHIN GROUP
   * @param settings the arguments that must be constant: a separator, a fraction, a tolerance
   */
  record Aggregation(
      AggregateFunction function,
      boolean distinct,
      List<ExpressionNode> arguments,
      List<QueryNode.Ordering> order,
      List<ExpressionNode> settings)
      implements ExpressionNode {}

  /** An {@link Aggregation}, or the {@link FunctionCall} of a window function, over a window. */
  record Over(ExpressionNode call, WindowNode window) implements ExpressionNode {}

  record Compare(ComparisonOperator operator, ExpressionNode left, ExpressionNode right)
      implements ExpressionNode {}

  record Conjunction(List<ExpressionNode> terms) implements ExpressionNode {}

  record Disjunction(List<ExpressionNode> terms) implements ExpressionNode {}

  record Negation(ExpressionNode operand) implements ExpressionNode {}

  record NullTest(ExpressionNode operand) implements ExpressionNode {}

  /** IS TRUE or IS FALSE. */
  record TruthTest(ExpressionNode operand, boolean truth) implements ExpressionNode {}

  record Between(ExpressionNode operand, ExpressionNode low, ExpressionNode high)
      implements ExpressionNode {}

  record InValues(ExpressionNode operand, List<ExpressionNode> candidates)
      implements ExpressionNode {}

  record InQuery(ExpressionNode operand, QueryExpression query) implements ExpressionNode {}

  /** A comparison with ANY or ALL, other than those that mean IN and NOT IN. */
  record Quantified(
      ComparisonOperator operator, boolean all, ExpressionNode operand, QueryExpression query)
      implements ExpressionNode {}

  /** Two or more values in parentheses. */
  record RowValue(List<ExpressionNode> values) implements ExpressionNode {}

  record Exists(QueryExpression query) implements ExpressionNode {}

  record ScalarQuery(QueryExpression query) implements ExpressionNode {}

  /** A CASE; with a subject, each condition is a value to compare it to. */
  record Choice(
      @Nullable ExpressionNode subject,
      List<ExpressionNode> conditions,
      List<ExpressionNode> results,
      ExpressionNode otherwise)
      implements ExpressionNode {}

  record Conversion(ExpressionNode operand, TypeNode type) implements ExpressionNode {}

  /** {@code operand::type}, which refuses a constant that is no date where CAST gives NULL. */
  record PostfixCast(ExpressionNode operand, TypeNode type) implements ExpressionNode {}

  record Collate(ExpressionNode operand, Collation collation) implements ExpressionNode {}
}
