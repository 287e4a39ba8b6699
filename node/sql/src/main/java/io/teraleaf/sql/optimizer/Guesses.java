package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
import java.util.List;

/** The shares of rows that pass conditions, by their form alone. */
final class Guesses {
  static final double EQUALITY = 0.02;

  private static final double OTHER = 0.3;

  private Guesses() {}

  /** Later conditions count for less, since they are seldom independent of the first. */
  static double share(List<Expression> conditions) {
    double share = 1;
    double weight = 1;
    for (double each : conditions.stream().mapToDouble(Guesses::share).sorted().toArray()) {
      share *= Math.pow(each, weight);
      weight /= 2;
    }
    return share;
  }

  static double share(Expression condition) {
    return switch (condition) {
      case Expression.Comparison comparison ->
          switch (comparison.operator()) {
            case EQUAL, NULL_SAFE_EQUAL -> EQUALITY;
            case NOT_EQUAL -> 1 - EQUALITY;
            default -> OTHER;
          };
      case Expression.InList in -> Math.min(0.5, EQUALITY * in.candidates().size());
      case Expression.And and -> share(and.terms());
      case Expression.Or or ->
          Math.clamp(or.terms().stream().mapToDouble(Guesses::share).sum(), OTHER, 1);
      case Expression.Not not -> Math.max(OTHER, 1 - share(not.operand()));
      default -> OTHER;
    };
  }
}
