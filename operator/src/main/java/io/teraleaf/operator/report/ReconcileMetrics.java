package io.teraleaf.operator.report;

import io.prometheus.client.CollectorRegistry;
import io.prometheus.client.Counter;
import io.prometheus.client.Histogram;
import java.util.function.Supplier;

/** Counts and times reconciles. */
public final class ReconcileMetrics {
  private final Counter reconciles;
  private final Histogram seconds;

  public ReconcileMetrics(CollectorRegistry registry) {
    reconciles =
        Counter.build("teraleaf_operator_reconciles_total", "Reconciles that have ended.")
            .labelNames("kind", "outcome")
            .register(registry);
    seconds =
        Histogram.build("teraleaf_operator_reconcile_seconds", "How long reconciles took.")
            .labelNames("kind")
            .register(registry);
  }

  /** Starts the series of a kind at zero, so that the first error shows as an increase. */
  public void declare(String kind) {
    reconciles.labels(kind, "ok");
    reconciles.labels(kind, "error");
    seconds.labels(kind);
  }

  public <T> T measure(String kind, Supplier<T> reconcile) {
    String outcome = "error";
    try (var _ = seconds.labels(kind).startTimer()) {
      T result = reconcile.get();
      outcome = "ok";
      return result;
    } finally {
      reconciles.labels(kind, outcome).inc();
    }
  }
}
