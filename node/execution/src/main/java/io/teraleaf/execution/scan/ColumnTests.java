package io.teraleaf.execution.scan;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reduces conditions to {@link ColumnTest}s that are true for exactly the same rows. */
final class ColumnTests {
  /** Judging a longer list for every segment would cost more than it could save. */
  private static final int MAX_ALTERNATIVES = 256;

  private static final BigInteger MICROS_PER_DAY = BigInteger.valueOf(86_400_000_000L);
  private static final ColumnTest OPAQUE = new ColumnTest.Opaque();
  private static final ColumnTest NEVER = new ColumnTest.AnyOf(List.of());

  /** An operand that equals a column times a whole number. */
  private record Scaled(ColumnRef column, BigInteger factor) {}

  private final QueryContext trials;

  ColumnTests(QueryContext context) {
    trials = context.forTrials();
  }

  ColumnTest of(Expression condition) {
    if (condition.isConstant()) {
      return constant(condition)
          .<ColumnTest>map(value ->
              value instanceof Value.OfLong(long truth) && truth != 0
                  ? new ColumnTest.AllOf(List.of())
                  : NEVER)
          .orElse(OPAQUE);
    }
    return switch (condition) {
      case Expression.And(List<Expression> terms) when terms.size() <= MAX_ALTERNATIVES ->
          new ColumnTest.AllOf(terms.stream().map(this::of).toList());
      case Expression.Or(List<Expression> terms) when terms.size() <= MAX_ALTERNATIVES ->
          new ColumnTest.AnyOf(terms.stream().map(this::of).toList());
      case Expression.InList(Expression operand, List<Expression> candidates)
          when candidates.size() <= MAX_ALTERNATIVES ->
          new ColumnTest.AnyOf(
              candidates.stream()
                  .map(candidate -> compare(ComparisonOperator.EQUAL, operand, candidate))
                  .toList());
      case Expression.IsNull(ColumnRef column) -> new ColumnTest.Missing(column.index());
      case Expression.Not(Expression.IsNull(ColumnRef column)) ->
          range(column, Value.NULL, true, Value.NULL, true);
      case Expression.Comparison(ComparisonOperator operator, Expression left, Expression right) ->
          left.isConstant()
              ? compare(operator.flipped(), right, left)
              : compare(operator, left, right);
      default -> OPAQUE;
    };
  }

  /** Empty if it fails or warns: the rows, if any reach it, must then bring that about. */
  private Optional<Value> constant(Expression expression) {
    try {
      Value value = trials.constant(expression);
      return trials.warnings().count() == 0 ? Optional.of(value) : Optional.empty();
    } catch (SqlException _) {
      return Optional.empty();
    }
  }

  private ColumnTest compare(ComparisonOperator operator, Expression operand, Expression other) {
    Scaled scaled = scaled(operand);
    if (scaled == null || !other.isConstant()) {
      return OPAQUE;
    }
    return constant(other).map(value -> compare(operator, scaled, value)).orElse(OPAQUE);
  }

  private static ColumnTest compare(ComparisonOperator operator, Scaled operand, Value value) {
    if (value.isNull()) {
      return operator == ComparisonOperator.NULL_SAFE_EQUAL
          ? new ColumnTest.Missing(operand.column.index())
          : NEVER;
    }
    if (operator == ComparisonOperator.NOT_EQUAL) {
      return new ColumnTest.AnyOf(
          List.of(
              compare(ComparisonOperator.LESS, operand, value),
              compare(ComparisonOperator.GREATER, operand, value)));
    }
    boolean included = operator.holds(0);
    boolean hasLow = !operator.holds(-1);
    boolean hasHigh = !operator.holds(1);
    BigInteger number =
        switch (value) {
          case Value.OfLong(long narrow) -> BigInteger.valueOf(narrow);
          case Value.OfWide(BigInteger wide) -> wide;
          default -> null;
        };
    if (number == null) {
      return range(
          operand.column,
          hasLow ? value : Value.NULL,
          included,
          hasHigh ? value : Value.NULL,
          included);
    }
    BigInteger gap = included ? BigInteger.ZERO : BigInteger.ONE;
    return integerRange(
        operand.column,
        hasLow ? divide(number.add(gap), operand.factor, RoundingMode.CEILING) : null,
        hasHigh ? divide(number.subtract(gap), operand.factor, RoundingMode.FLOOR) : null);
  }

  private static BigInteger divide(BigInteger number, BigInteger divisor, RoundingMode rounding) {
    return new BigDecimal(number).divide(new BigDecimal(divisor), 0, rounding).toBigInteger();
  }

  /** The bounds of an integer range are always included. */
  private static ColumnTest integerRange(
      ColumnRef column, @Nullable BigInteger low, @Nullable BigInteger high) {
    if (column.type().layout() == Layout.WIDE) {
      return range(
          column,
          low == null ? Value.NULL : Value.of(low),
          true,
          high == null ? Value.NULL : Value.of(high),
          true);
    }
    BigInteger min = BigInteger.valueOf(Long.MIN_VALUE);
    BigInteger max = BigInteger.valueOf(Long.MAX_VALUE);
    BigInteger from = low == null ? min : low.max(min);
    BigInteger to = high == null ? max : high.min(max);
    return from.compareTo(to) > 0
        ? NEVER
        : range(column, Value.of(from.longValue()), true, Value.of(to.longValue()), true);
  }

  private static ColumnTest range(
      ColumnRef column, Value low, boolean lowIncluded, Value high, boolean highIncluded) {
    return new ColumnTest.Range(
        column.index(), column.type().collation(), low, lowIncluded, high, highIncluded);
  }

  /** Sees through a cast that loses nothing. */
  private static @Nullable Scaled scaled(Expression operand) {
    if (operand instanceof ColumnRef column) {
      return new Scaled(column, BigInteger.ONE);
    }
    if (!(operand instanceof Cast(ColumnRef column, SqlType to))) {
      return null;
    }
    SqlType from = column.type();
    int moreScale = to.scale() - from.scale();
    if (moreScale < 0) {
      return null;
    }
    if (from.isExact()
        && to.kind() == TypeKind.DECIMAL
        && to.precision() >= from.precision() + moreScale) {
      return new Scaled(column, BigInteger.TEN.pow(moreScale));
    }
    if (to.kind() != TypeKind.DATETIME) {
      return null;
    }
    return switch (from.kind()) {
      case DATE -> new Scaled(column, MICROS_PER_DAY);
      case DATETIME, TIMESTAMP -> new Scaled(column, BigInteger.ONE);
      default -> null;
    };
  }
}
