package io.teraleaf.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.node.Checkout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The alerts' logic, and what the charts' values make of alerts and monitors. */
class AlertsIT {
  private static final String RULES = "monitoring.prometheusRule.enabled=true";
  private static final String MONITOR = "monitoring.podMonitor.enabled=true";

  @Test
  void everyAlertHasACaseThatFiresItAndARunbookEntry() throws Exception {
    Program promtool = Program.of(Tool.PROMTOOL.require(), "test", "rules");
    List<String> fired = new ArrayList<>();
    try (Stream<Path> files = Files.list(Checkout.root().resolve("helm/alert-tests"))) {
      for (Path file : files.toList()) {
        promtool.with(file.toString());
        fired.addAll(
            namesOf(Chart.YAML.readTree(file.toFile()).findParents("exp_alerts"), "alertname"));
      }
    }
    promtool.succeed();

    List<String> alerts = namesOf(Chart.render("teraleaf-operator", RULES).alerts(), "alert");
    assertThat(alerts).isNotEmpty().hasSameElementsAs(fired);
    assertThat(Manual.runbookEntries()).containsExactlyElementsOf(alerts);
  }

  @Test
  void nothingNeedsThePrometheusOperatorByDefault() throws Exception {
    for (String name : List.of("teraleaf-operator", "teraleaf-cluster")) {
      Chart chart = Chart.render(name);
      assertThat(namesOf(chart.objects(), "kind"))
          .isNotEmpty()
          .doesNotContain("PodMonitor", "PrometheusRule");
      assertThat(chart.dashboards()).isEmpty();
    }
  }

  @Test
  void aReleaseAlertsOnlyOnItsOwnOperatorAndTheNamespaceThatItWatches() throws Exception {
    Chart chart = Chart.render("teraleaf-operator", RULES, MONITOR, "watchNamespace=watched");
    assertThat(chart.nodeMonitor().at("/spec/namespaceSelector/matchNames/0").asText())
        .isEqualTo("watched");
    String job = chart.ofKind("PodMonitor").getFirst().findValue("replacement").asText();
    for (JsonNode alert : chart.alerts()) {
      assertThat(Selector.allIn(alert.required("expr").asText()))
          .isNotEmpty()
          .allSatisfy(selector ->
              assertThat(selector.matchers())
                  .contains(
                      selector.isOperators() ? "job=\"" + job + "\"" : "namespace=\"watched\""));
    }
  }

  @Test
  void alertsCanBeLeftOutAndLinkedToTheRunbook() throws Exception {
    String disabled = "monitoring.prometheusRule.disabled=";
    List<JsonNode> alerts =
        Chart.render(
                "teraleaf-operator",
                RULES,
                disabled + "{TeraleafNoLeader}",
                "monitoring.prometheusRule.runbookUrl=https://wiki.example/monitoring")
            .alerts();
    assertThat(namesOf(alerts, "alert"))
        .hasSize(Manual.runbookEntries().size() - 1)
        .doesNotContain("TeraleafNoLeader");
    assertThat(alerts.getFirst().at("/annotations/runbook_url").asText())
        .isEqualTo("https://wiki.example/monitoring#teraleafpartitionsunavailable");

    assertThat(Chart.template("teraleaf-operator", RULES, disabled + "{NoLeader}").run().errors())
        .contains("names no alert: NoLeader");
  }

  @Test
  void theClusterChartCanScrapeInPlaceOfTheOperatorChart() throws Exception {
    assertThat(
            Chart.render("teraleaf-operator", MONITOR, "monitoring.podMonitor.clusters=false")
                .ofKind("PodMonitor"))
        .hasSize(1);
    JsonNode ofOne = Chart.render("teraleaf-cluster", MONITOR, "name=market").nodeMonitor();
    JsonNode ofAll = Chart.render("teraleaf-operator", MONITOR).nodeMonitor();
    assertThat(ofOne.at("/spec/selector/matchLabels/app.kubernetes.io~1instance").asText())
        .isEqualTo("market");
    assertThat(ofOne.requiredAt("/spec/podMetricsEndpoints"))
        .isEqualTo(ofAll.at("/spec/podMetricsEndpoints"));
  }

  private static List<String> namesOf(List<JsonNode> objects, String field) {
    return objects.stream().map(object -> object.path(field).asText()).toList();
  }
}
