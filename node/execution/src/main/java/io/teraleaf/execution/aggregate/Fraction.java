package io.teraleaf.execution.aggregate;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.AggregateCall;
import java.math.BigDecimal;
import java.math.RoundingMode;

/** The fraction of a percentile. It is a decimal, so that 0.7 of ten values is exactly seven. */
record Fraction(BigDecimal value) {
  /** The call's first setting. */
  static Fraction of(AggregateCall call, QueryContext context) {
    return new Fraction(BigDecimal.valueOf(setting(call, 0, "fraction", 0, 1, context)));
  }

  static double setting(
      AggregateCall call, int index, String name, double least, double most, QueryContext context) {
    if (context.constant(call.options().settings().get(index))
            instanceof Value.OfDouble(double value)
        && value >= least
        && value <= most) {
      return value;
    }
    throw new SqlException(
        ErrorCode.BAD_ARGUMENTS,
        "Incorrect arguments to %s: the %s must be from %s to %s"
            .formatted(call.kind(), name, plain(least), plain(most)));
  }

  private static String plain(double number) {
    return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
  }

  /** The first place, from 0, that has at least this fraction of all places up to it. */
  long discretePlace(long count) {
    return Math.max(
        0,
        value.multiply(BigDecimal.valueOf(count)).setScale(0, RoundingMode.CEILING).longValue()
            - 1);
  }

  /** The point at this fraction of the way from the first place, which is 0, to the last. */
  BigDecimal continuousPlace(long count) {
    return value.multiply(BigDecimal.valueOf(count - 1));
  }
}
