package io.teraleaf.sql.expression;

import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import java.util.List;

/**
 * Rewrites expressions for the sake of {@link IrregularDates}, whose numbers are not in order.
 * Other statements pay nothing for them.
 */
public final class DateOrdering {
  /** The function that gives {@link IrregularDates#rank}. */
  public static final String RANK = "$date_rank";

  public static final String OF_RANK = "$date_of_rank";

  /** The function that gives a date as it is, and fails for an irregular one. */
  public static final String REGULAR = "$regular_date";

  /** What a constant that spells an irregular date stands for. */
  public enum Reading {
    ITSELF,
    /** The last moment before it that is not irregular. */
    BEFORE,
    /** The first moment after it that is not irregular. */
    AFTER
  }

  private final SqlMode mode;
  private final boolean ranks;
  private final boolean seeks;

  private DateOrdering(SqlMode mode, boolean ranks, boolean seeks) {
    this.mode = mode;
    this.ranks = ranks;
    this.seeks = seeks;
  }

  /**
   * The mode tells which dates a constant may spell.
   *
   * @param ranks whether the values of columns may be irregular too
   */
  public static DateOrdering forPlan(SqlMode mode, boolean ranks) {
    return new DateOrdering(mode, ranks, true);
  }

  /** For the rows of a write, any of which may bring a table its first irregular date. */
  public static DateOrdering forRows(SqlMode mode) {
    return new DateOrdering(mode, true, false);
  }

  public static Expression rank(Expression value) {
    return IrregularDates.occurIn(value.type()) || value.type().kind() == TypeKind.TIMESTAMP
        ? new Call(RANK, List.of(value), SqlType.BIGINT, true)
        : value;
  }

  public static Expression ofRank(Expression rank, SqlType type) {
    return new Call(OF_RANK, List.of(rank), type, true);
  }

  public Expression rewrite(Expression expression) {
    return expression.contains(part -> IrregularDates.occurIn(part.type()))
        ? rewriteFromBelow(expression)
        : expression;
  }

  private Expression rewriteFromBelow(Expression whole) {
    Expression expression = whole.mapChildren(this::rewriteFromBelow);
    return switch (expression) {
      case Comparison comparison
          when comparison.children().stream().anyMatch(DateOrdering::isDate) ->
          compare(comparison.operator(), comparison.left(), comparison.right());
      case InList in -> in.mapChildren(value -> read(value, Reading.ITSELF));
      case Call call
          when ranks
              && isDate(call)
              && (call.function().equals("greatest") || call.function().equals("least")) ->
          ofRank(
              new Call(
                  call.function(),
                  call.arguments().stream().map(DateOrdering::rank).toList(),
                  SqlType.BIGINT,
                  true),
              call.type());
      default -> expression;
    };
  }

  private static boolean isDate(Expression value) {
    return IrregularDates.occurIn(value.type());
  }

  private Expression compare(ComparisonOperator operator, Expression left, Expression right) {
    return switch (operator) {
      case EQUAL, NOT_EQUAL, NULL_SAFE_EQUAL ->
          new Comparison(operator, read(left, Reading.ITSELF), read(right, Reading.ITSELF));
      default ->
          left.isConstant() && !right.isConstant()
              ? order(operator.flipped(), right, left)
              : order(operator, left, right);
    };
  }

  private Expression order(ComparisonOperator operator, Expression left, Expression right) {
    Expression amongRegular = amongRegular(operator, left, right);
    if (!ranks) {
      return amongRegular;
    }
    Expression exact =
        new Comparison(
            operator, rank(read(left, Reading.ITSELF)), rank(read(right, Reading.ITSELF)));
    Expression column = left instanceof Cast cast ? cast.operand() : left;
    if (!seeks
        || !(column instanceof ColumnRef && isDate(column))
        || !right.isStatementConstant()
        || right.contains(DateOrdering::mayBeIrregular)) {
      return exact;
    }
    // The test on plain numbers lets more rows pass, but indexes and segments' bounds can serve it.
    Literal first = new Literal(Value.of(Temporals.MIN_DATETIME), SqlType.datetime(0));
    Expression outsideCalendar = Coercions.compare(ComparisonOperator.LESS, left, first);
    return new And(List.of(new Or(List.of(amongRegular, outsideCalendar)), exact));
  }

  private static boolean mayBeIrregular(Expression constant) {
    return constant instanceof ScalarSubquery
        || (constant instanceof Literal(Value value, SqlType type)
            && IrregularDates.isOne(type, value));
  }

  /** Right for all values on the left that are not irregular. */
  private Expression amongRegular(ComparisonOperator operator, Expression left, Expression right) {
    boolean splitsBelow =
        operator == ComparisonOperator.LESS || operator == ComparisonOperator.GREATER_OR_EQUAL;
    return isSpelled(left) && !isSpelled(right)
        ? amongRegular(operator.flipped(), right, left)
        : new Comparison(operator, left, read(right, splitsBelow ? Reading.AFTER : Reading.BEFORE));
  }

  private static boolean isSpelled(Expression value) {
    return value instanceof Call call && call.function().equals(Coercions.CHECKED_DATETIME);
  }

  /** A node of an earlier release passes over the further arguments, and refuses such a date. */
  private Expression read(Expression value, Reading reading) {
    return isSpelled(value)
        ? new Call(
            Coercions.CHECKED_DATETIME,
            List.of(
                value.children().getFirst(),
                new Literal(Value.of(reading.name()), SqlType.varchar(reading.name().length())),
                new Literal(Value.of(mode.bits()), SqlType.BIGINT)),
            value.type(),
            true)
        : value;
  }
}
