package io.teraleaf.execution.profile;

import io.teraleaf.sql.optimizer.Estimates;
import io.teraleaf.sql.plan.Query;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * A whole query's profile.
 *
 * @param estimatedRows what the optimizer expected of each of its operators
 */
public record StatementProfile(
    OperatorProfile root,
    long elapsedNanos,
    Function<OperatorProfile, OptionalLong> estimatedRows) {
  public static StatementProfile of(
      Query query, OperatorProfile root, long elapsedNanos, Estimates estimates) {
    return new StatementProfile(root, elapsedNanos, new ExpectedRows(query, root, estimates)::of);
  }
}
