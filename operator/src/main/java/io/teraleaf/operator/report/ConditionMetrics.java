package io.teraleaf.operator.report;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import io.teraleaf.crds.cluster.TeraleafCluster;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The clusters' conditions, read at each scrape, so that a deleted cluster leaves no series. */
public final class ConditionMetrics extends Collector {
  private volatile Supplier<Stream<TeraleafCluster>> clusters = Stream::empty;

  public void readFrom(Supplier<Stream<TeraleafCluster>> source) {
    clusters = source;
  }

  /** A cluster that hibernates is left out, as it is down on purpose. */
  @Override
  public List<MetricFamilySamples> collect() {
    GaugeMetricFamily gauge =
        new GaugeMetricFamily(
            "teraleaf_operator_cluster_condition",
            "1 if the condition of the cluster is True.",
            List.of("namespace", "teraleaf_cluster", "condition"));
    clusters
        .get()
        .filter(cluster -> !cluster.getSpec().hibernate())
        .forEach(cluster -> {
          ObjectMeta metadata = cluster.getMetadata();
          for (Condition condition : Conditions.of(cluster).list()) {
            gauge.addMetric(
                List.of(metadata.getNamespace(), metadata.getName(), condition.getType()),
                condition.getStatus().equals("True") ? 1 : 0);
          }
        });
    return List.of(gauge);
  }
}
