package io.teraleaf.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.teraleaf.e2e.kubernetes.Operator;
import io.teraleaf.e2e.kubernetes.TestNamespace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the operator's chart assumes about real pods, for a test that has them anyway. */
public final class MonitoredPods {
  private final Chart chart;

  public MonitoredPods() throws IOException, InterruptedException {
    chart =
        Chart.render(
            Operator.RELEASE,
            "monitoring.podMonitor.enabled=true",
            "monitoring.prometheusRule.enabled=true");
  }

  /** The names of the pods there that a PodMonitor selects, and that have its port. */
  public List<String> scrapedIn(TestNamespace namespace) {
    List<String> names = new ArrayList<>();
    for (JsonNode monitor : chart.ofKind("PodMonitor")) {
      Map<String, String> labels = new HashMap<>();
      monitor
          .requiredAt("/spec/selector/matchLabels")
          .properties()
          .forEach(label -> labels.put(label.getKey(), label.getValue().asText()));
      String port = monitor.requiredAt("/spec/podMetricsEndpoints/0/port").asText();
      for (Pod pod : namespace.client().pods().withLabels(labels).list().getItems()) {
        if (pod.getSpec().getContainers().getFirst().getPorts().stream()
            .map(ContainerPort::getName)
            .anyMatch(port::equals)) {
          names.add(pod.getMetadata().getName());
        }
      }
    }
    return names;
  }

  /** For an operator with a cluster, a run that has succeeded, and one that is due later. */
  public void assertOperatorServesWhatAlertsAndManualName(String text)
      throws IOException, InterruptedException {
    Exposition metrics = new Exposition(text);
    metrics.assertFollowsTheNamingRules();
    assertThat(Manual.metrics("Metrics of the operator", "teraleaf_operator_"))
        .containsExactlyInAnyOrderElementsOf(metrics.names());
    for (JsonNode alert : chart.alerts()) {
      String query = alert.required("expr").asText();
      List<String> grouping =
          Manual.all("by \\(([^)]*)", query).stream()
              .flatMap(list -> Stream.of(list.split(", ")))
              .toList();
      for (Selector selector : Selector.allIn(query)) {
        if (selector.isOperators()) {
          List<String> wanted = new ArrayList<>(selector.matchers());
          // Prometheus adds the job, and only a cluster with a NUMA policy has that condition.
          wanted.removeIf(matcher -> matcher.startsWith("job=") || matcher.contains("NumaAligned"));
          grouping.forEach(label -> wanted.add(label + "="));
          assertThat(Manual.all("(?m)^(" + selector.metric() + "\\b.*)", text))
              .as(query)
              .anyMatch(sample -> wanted.stream().allMatch(sample::contains));
        }
      }
    }
  }
}
