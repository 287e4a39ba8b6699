package io.teraleaf.server.metrics;

import static java.util.Objects.requireNonNull;

import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Histogram;
import io.teraleaf.core.error.ErrorCode;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Counts and times statements. Labels come from fixed sets, never from a user's text. */
public final class StatementMetrics {

  /** Found once, because finding a series by its labels costs more than counting. */
  private record Series(Counter.Child succeeded, Counter.Child failed, Histogram.Child seconds) {}

  private final Map<StatementKind, Series> byKind = new EnumMap<>(StatementKind.class);
  private final Map<ErrorCode, Counter.Child> conflicts = new EnumMap<>(ErrorCode.class);
  private final Counter errors;
  private final Counter rowsReturned;
  private final Counter rowsWritten;
  private final LongAdder total = new LongAdder();

  public StatementMetrics(CollectorRegistry registry) {
    Counter statements =
        Counter.build("teraleaf_statements_total", "Statements that have ended.")
            .labelNames("kind", "outcome")
            .register(registry);
    Histogram seconds =
        Histogram.build("teraleaf_statement_seconds", "Time from a statement's text to its end.")
            .labelNames("kind")
            .buckets(
                .0001, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60, 600)
            .register(registry);
    for (StatementKind kind : StatementKind.values()) {
      String label = kind.label();
      byKind.put(
          kind,
          new Series(
              statements.labels(label, "ok"),
              statements.labels(label, "error"),
              seconds.labels(label)));
    }
    errors =
        Counter.build("teraleaf_statement_errors_total", "Statements that failed.")
            .labelNames("cause")
            .register(registry);
    // A series that first appears at 1 shows no increase.
    Stream.of(ErrorCause.values()).forEach(cause -> errors.labels(cause.label()));
    Counter refused =
        Counter.build(
                "teraleaf_conflicts_total", "Statements that failed on another's lock or key.")
            .labelNames("error")
            .register(registry);
    Stream.of(
            ErrorCode.DEADLOCK,
            ErrorCode.LOCK_WAIT_TIMEOUT,
            ErrorCode.LOCK_NOWAIT,
            ErrorCode.DUPLICATE_KEY)
        .forEach(code -> conflicts.put(code, refused.labels(code.name().toLowerCase(Locale.ROOT))));
    rowsReturned =
        Counter.build("teraleaf_rows_returned_total", "Rows of queries sent to clients.")
            .register(registry);
    rowsWritten =
        Counter.build("teraleaf_rows_written_total", "Rows affected by statements that succeeded.")
            .register(registry);
  }

  public void statementEnded(StatementKind kind, boolean succeeded, long nanos) {
    total.increment();
    Series series = requireNonNull(byKind.get(kind));
    (succeeded ? series.succeeded() : series.failed()).inc();
    series.seconds().observe(Readings.seconds(nanos));
  }

  public void statementFailed(ErrorCode code) {
    errors.labels(ErrorCause.of(code).label()).inc();
    Counter.Child counter = conflicts.get(code);
    if (counter != null) {
      counter.inc();
    }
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
