package io.teraleaf.server.metrics;

import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Histogram;
import java.util.concurrent.atomic.LongAdder;

/** Counts and times statements. Labels come from fixed sets, never from a user's text. */
public final class StatementMetrics {
  private static final double NANOS_PER_SECOND = 1e9;

  private final Counter statements;
  private final Histogram seconds;
  private final Counter rowsReturned;
  private final Counter rowsWritten;
  private final LongAdder total = new LongAdder();

  public StatementMetrics(CollectorRegistry registry) {
    statements =
        Counter.build("teraleaf_statements_total", "Statements that have ended.")
            .labelNames("kind", "outcome")
            .register(registry);
    seconds =
        Histogram.build("teraleaf_statement_seconds", "Time from a statement's text to its end.")
            .labelNames("kind")
            .buckets(.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60, 600)
            .register(registry);
    rowsReturned =
        Counter.build("teraleaf_rows_returned_total", "Rows of queries sent to clients.")
            .register(registry);
    rowsWritten =
        Counter.build("teraleaf_rows_written_total", "Rows of inserts and loads that succeeded.")
            .register(registry);
  }

  public void statementEnded(StatementKind kind, boolean succeeded, long nanos) {
    total.increment();
    statements.labels(kind.label(), succeeded ? "ok" : "error").inc();
    seconds.labels(kind.label()).observe((double) nanos / NANOS_PER_SECOND);
  }

  public void returned(long rows) {
    rowsReturned.inc((double) rows);
  }

  public void wrote(long rows) {
    rowsWritten.inc((double) rows);
  }

  public long statementCount() {
    return total.sum();
  }
}
