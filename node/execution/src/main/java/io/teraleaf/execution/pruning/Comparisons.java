package io.teraleaf.execution.pruning;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reduces the comparison of a column, or of a cast of one, with values to a {@link ColumnTest}. */
public final class Comparisons {
  private static final BigInteger MICROS_PER_DAY = BigInteger.valueOf(86_400_000_000L);

  /** An operand that equals a column times a whole number. */
  private record Scaled(ColumnRef column, BigInteger factor) {}

  private Comparisons() {}

  /** The value has the operand's type. */
  public static ColumnTest of(ComparisonOperator operator, Expression operand, Value value) {
    Scaled scaled = scaled(operand);
    if (scaled != null) {
      return exact(operator, scaled, value);
    }
    if (!(operand instanceof Cast(ColumnRef column, SqlType to))
        || value.isNull()
        || operator == ComparisonOperator.NOT_EQUAL) {
      return ColumnTest.OPAQUE;
    }
    if (column.type().isExact() && to.kind() == TypeKind.DOUBLE) {
      return new ColumnTest.Implying(rounded(operator, column, ((Value.OfDouble) value).value()));
    }
    // Equal bytes are equal under any collation.
    boolean sameBytes =
        column.type().isString()
            && to.kind() == TypeKind.TEXT
            && to.length() == SqlType.LONG_TEXT_BYTES
            && to.collation().isExact()
            && column.type().collation() != Collation.BINARY;
    return sameBytes && operator == ComparisonOperator.EQUAL
        ? new ColumnTest.Implying(range(column, value, true, value, true))
        : ColumnTest.OPAQUE;
  }

  /** The operand equals one of the values. */
  public static ColumnTest oneOf(Expression operand, List<Value> values) {
    List<Value> stored = new ArrayList<>(values.size());
    ColumnTest.Range point = null;
    boolean exact = true;
    for (Value value : values) {
      ColumnTest test = of(ComparisonOperator.EQUAL, operand, value);
      if (test instanceof ColumnTest.Implying(ColumnTest wider)) {
        exact = false;
        test = wider;
      }
      if (test instanceof ColumnTest.Range range && range.isPoint()) {
        point = range;
        stored.add(range.low());
      } else if (!test.equals(ColumnTest.NEVER)) {
        return ColumnTest.OPAQUE;
      }
    }
    if (point == null) {
      return ColumnTest.NEVER;
    }
    Collation collation = point.collation();
    stored.sort((a, b) -> Value.compare(a, b, collation));
    ColumnTest test =
        stored.size() == 1 ? point : new ColumnTest.OneOf(point.column(), collation, stored);
    return exact ? test : new ColumnTest.Implying(test);
  }

  private static ColumnTest exact(ComparisonOperator operator, Scaled operand, Value value) {
    ColumnRef column = operand.column;
    if (value.isNull()) {
      return operator == ComparisonOperator.NULL_SAFE_EQUAL
          ? new ColumnTest.Missing(column.index())
          : ColumnTest.NEVER;
    }
    if (operator == ComparisonOperator.NOT_EQUAL) {
      return new ColumnTest.AnyOf(
          List.of(
              exact(ComparisonOperator.LESS, operand, value),
              exact(ComparisonOperator.GREATER, operand, value)));
    }
    boolean included = operator.holds(0);
    boolean hasLow = !operator.holds(-1);
    boolean hasHigh = !operator.holds(1);
    if (included
        && value instanceof Value.OfLong
        && column.type().layout() == Layout.LONG
        && operand.factor.equals(BigInteger.ONE)) {
      return range(
          column,
          hasLow ? value : Value.of(Long.MIN_VALUE),
          true,
          hasHigh ? value : Value.of(Long.MAX_VALUE),
          true);
    }
    BigInteger number =
        switch (value) {
          case Value.OfLong(long narrow) -> BigInteger.valueOf(narrow);
          case Value.OfWide(BigInteger wide) -> wide;
          default -> null;
        };
    if (number == null) {
      return range(
          column, hasLow ? value : Value.NULL, included, hasHigh ? value : Value.NULL, included);
    }
    BigInteger gap = included ? BigInteger.ZERO : BigInteger.ONE;
    return integerRange(
        column,
        hasLow ? divide(number.add(gap), operand.factor, RoundingMode.CEILING) : null,
        hasHigh ? divide(number.subtract(gap), operand.factor, RoundingMode.FLOOR) : null);
  }

  /** Every exact number that rounds to a double lies strictly between that double's neighbours. */
  private static ColumnTest rounded(ComparisonOperator operator, ColumnRef column, double value) {
    double below = Math.nextDown(value);
    double above = Math.nextUp(value);
    int scale = column.type().scale();
    return integerRange(
        column,
        operator.holds(-1) || !Double.isFinite(below)
            ? null
            : unscaled(below, scale, RoundingMode.FLOOR).add(BigInteger.ONE),
        operator.holds(1) || !Double.isFinite(above)
            ? null
            : unscaled(above, scale, RoundingMode.CEILING).subtract(BigInteger.ONE));
  }

  private static BigInteger unscaled(double value, int scale, RoundingMode rounding) {
    return new BigDecimal(value).setScale(scale, rounding).unscaledValue();
  }

  private static BigInteger divide(BigInteger number, BigInteger divisor, RoundingMode rounding) {
    return divisor.equals(BigInteger.ONE)
        ? number
        : new BigDecimal(number).divide(new BigDecimal(divisor), 0, rounding).toBigInteger();
  }

  /** The bounds of an integer range are always included. */
  private static ColumnTest integerRange(
      ColumnRef column, @Nullable BigInteger low, @Nullable BigInteger high) {
    if (column.type().layout() == Layout.WIDE) {
      return low != null && high != null && low.compareTo(high) > 0
          ? ColumnTest.NEVER
          : range(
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
        ? ColumnTest.NEVER
        : range(column, Value.of(from.longValue()), true, Value.of(to.longValue()), true);
  }

  static ColumnTest range(
      ColumnRef column, Value low, boolean lowIncluded, Value high, boolean highIncluded) {
    return new ColumnTest.Range(
        column.index(), column.type().collation(), low, lowIncluded, high, highIncluded);
  }

  /** The column that an operand is, or is a cast of that loses nothing. Tests of it are exact. */
  static @Nullable ColumnRef columnUnder(Expression operand) {
    Scaled scaled = scaled(operand);
    return scaled == null ? null : scaled.column;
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
