package io.teraleaf.execution.operator;

import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.NamedRows;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs a part of an aggregator's plan again and again, one run at a time, and sums their profiles.
 */
final class Reruns implements AutoCloseable {
  private final Plan plan;
  private final Leaves leaves;
  private final QueryContext context;
  private volatile @Nullable QueryContext running;
  private @Nullable ResultStream rows;
  private @Nullable OperatorProfile total;

  Reruns(Plan plan, Leaves leaves, QueryContext context) {
    this.plan = plan;
    this.leaves = leaves;
    this.context = context;
    context.onCancel(this::cancel);
  }

  private void cancel() {
    QueryContext run = running;
    if (run != null) {
      run.cancel();
    }
  }

  /** Ends the run before. The rows are closed by {@link #close} or the next start. */
  BatchStream start(List<Value> moreParameters, NamedRows namedRows) {
    close();
    QueryContext run = context.forRun(moreParameters, namedRows);
    running = run;
    context.checkCancelled();
    ResultStream started = Operators.forQuery(plan, run, leaves);
    rows = started;
    return started;
  }

  /** One profile, or none if there has been no run. */
  List<OperatorProfile> profiles() {
    OperatorProfile sum = total;
    return sum == null ? List.of() : List.of(sum);
  }

  /** Ends the present run. */
  @Override
  public void close() {
    ResultStream ended = rows;
    rows = null;
    try (QueryContext _ = running) {
      if (ended != null) {
        ended.close();
        if (context.options().profile()) {
          total = total == null ? ended.profile() : total.plus(ended.profile());
        }
      }
    } finally {
      running = null;
    }
  }
}
