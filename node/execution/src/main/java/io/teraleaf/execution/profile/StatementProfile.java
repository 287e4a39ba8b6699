package io.teraleaf.execution.profile;

import io.teraleaf.sql.optimizer.Estimates;
import io.teraleaf.sql.plan.Query;
import java.util.OptionalLong;

/** A whole query's profile, beside what the optimizer expected of it. */
public final class StatementProfile {
  private final OperatorProfile root;
  private final long elapsedNanos;
  private final ExpectedRows expected;

  public StatementProfile(
      Query query, OperatorProfile root, long elapsedNanos, Estimates estimates) {
    this.root = root;
    this.elapsedNanos = elapsedNanos;
    expected = new ExpectedRows(query, root, estimates);
  }

  OperatorProfile root() {
    return root;
  }

  long elapsedNanos() {
    return elapsedNanos;
  }

  OptionalLong estimatedRows(OperatorProfile operator) {
    return expected.of(operator);
  }
}
