package io.teraleaf.operator.run;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import io.teraleaf.crds.run.Run;
import io.teraleaf.crds.run.RunSpec;
import io.teraleaf.crds.run.RunStatus;
import io.teraleaf.operator.report.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gauges of each resource's runs, from its status. */
public final class RunMetrics extends Collector {
  private static final List<String> LABELS =
      List.of("kind", "namespace", "teraleaf_cluster", "name");

  private record Entry(List<String> labels, RunStatus status, boolean suspended, boolean failed) {}

  private final Map<String, Entry> entries = new ConcurrentHashMap<>();

  void put(CustomResource<? extends RunSpec, ? extends RunStatus> resource) {
    ObjectMeta metadata = resource.getMetadata();
    RunSpec spec = resource.getSpec();
    List<String> labels =
        List.of(resource.getKind(), metadata.getNamespace(), spec.cluster(), metadata.getName());
    RunStatus status = resource.getStatus();
    entries.compute(
        metadata.getUid(),
        (_, before) -> {
          // Or runs that fail one after another would never be failed for long enough to alert.
          boolean stillFailed = before != null && before.failed() && isRunning(status.lastRun());
          return new Entry(labels, status, spec.suspend(), stillFailed || hasFailed(status));
        });
  }

  private static boolean hasFailed(RunStatus status) {
    return new Conditions(status.conditions())
        .get(RunStatus.SUCCEEDED)
        .filter(succeeded -> succeeded.getStatus().equals("False"))
        .isPresent();
  }

  private static boolean isRunning(@Nullable Run run) {
    return run != null && run.phase() == Run.Phase.RUNNING;
  }

  void remove(HasMetadata resource) {
    entries.remove(resource.getMetadata().getUid());
  }

  @Override
  public List<MetricFamilySamples> collect() {
    var failed = gauge("failed", "1 if the last run failed or the spec is wrong.");
    var success = gauge("last_success_timestamp_seconds", "When a run last succeeded.");
    var next =
        gauge(
            "next_timestamp_seconds",
            "When the run that is under way started, or else when the next is due.");
    for (Entry entry : entries.values()) {
      RunStatus status = entry.status();
      failed.addMetric(entry.labels(), entry.failed() ? 1 : 0);
      addTime(success, entry, status.lastSuccessTime());
      Run run = status.lastRun();
      if (!entry.suspended()) {
        addTime(
            next, entry, run != null && isRunning(run) ? run.startTime() : status.nextRunTime());
      }
    }
    return List.of(failed, success, next);
  }

  private static GaugeMetricFamily gauge(String name, String help) {
    return new GaugeMetricFamily("teraleaf_operator_run_" + name, help, LABELS);
  }

  private static void addTime(GaugeMetricFamily gauge, Entry entry, @Nullable String time) {
    if (time != null) {
      gauge.addMetric(entry.labels(), (double) Instant.parse(time).getEpochSecond());
    }
  }
}
