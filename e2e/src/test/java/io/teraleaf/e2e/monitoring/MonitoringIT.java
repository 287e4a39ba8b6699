package io.teraleaf.e2e.monitoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.harness.CertificateAuthority;
import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.Http;
import io.teraleaf.e2e.node.NodeCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * A real Prometheus scrapes a cluster at work, with the relabelings and rules that the operator's
 * chart renders, and answers the queries of its dashboards.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringIT {
  private static final String CLUSTER = "market";
  private static final int ROWS_PER_ROUND = 300;

  private final List<AutoCloseable> started = new ArrayList<>();
  private Chart chart;
  private Cluster cluster;
  private Connection connection;
  private Prometheus prometheus;
  private int rows;

  @BeforeAll
  void start(@TempDir Path folder) throws Exception {
    Tool.PROMETHEUS.require();
    if (!Files.isDirectory(Path.of("/sys/devices/system/node"))) {
      throw Tool.skipped("This test needs Linux, for the metrics on NUMA.");
    }
    chart =
        Chart.render(
            "teraleaf-operator",
            "monitoring.podMonitor.enabled=true",
            "monitoring.prometheusRule.enabled=true",
            "monitoring.dashboards.enabled=true",
            "watchNamespace=" + Chart.NAMESPACE);
    startCluster(folder);
    prometheus =
        new Prometheus(
            folder.resolve("prometheus"),
            chart.nodeMonitor(),
            chart.rules(),
            cluster.members().stream().map(MonitoringIT::asPod).toList());
    started.add(prometheus);
    connection = cluster.connect();
    started.add(connection);
    Sql.execute(
        connection,
        "CREATE DATABASE d PARTITIONS 2",
        "USE d",
        "CREATE TABLE t (id INT PRIMARY KEY, n INT, KEY older (n) WHERE id < 100)");
    // The first TLS handshakes of a new process may outlast a statement's patience.
    cluster.awaitWhole();
    await()
        .atMost(Duration.ofMinutes(2))
        .ignoreExceptions()
        .until(() -> Sql.rows(connection, "SELECT id FROM t").isEmpty());
    work();
    Sql.execute(
        connection, "ALTER INDEX older WHERE id < 200 DEFERRED", "BACKUP DATABASE d TO 'b'");
  }

  private void startCluster(Path folder) throws IOException, InterruptedException {
    CertificateAuthority authority = CertificateAuthority.create(folder.resolve("authority"));
    Path identity = authority.issue(folder.resolve("identity"), authority);
    cluster =
        new Cluster(
            folder,
            data ->
                CertificateAuthority.use(identity, Installation.node(data))
                    .withFlag("--tls-cert", identity.resolve("node.crt"))
                    .withFlag("--tls-key", identity.resolve("node.key"))
                    .withFlag("--buffer-rows", 100)
                    .withFlag("--backup-root", folder));
    started.add(cluster);
    for (Role role : List.of(Role.AGGREGATOR, Role.LEAF, Role.LEAF)) {
      cluster.add(role, Host.LOCAL);
    }
    cluster.start();
  }

  private static Prometheus.Target asPod(Member member) {
    return new Prometheus.Target(
        NodeCommand.LOOPBACK + ":" + member.process().port("http"),
        Chart.NAMESPACE,
        member.toString(),
        Map.of(
            "app.kubernetes.io/instance",
            CLUSTER,
            "app.kubernetes.io/component",
            member.role().toString()));
  }

  private void work() throws SQLException {
    Sql.execute(
        connection,
        IntStream.range(rows, rows + ROWS_PER_ROUND)
            .mapToObj(id -> "(%d, %d)".formatted(id, id % 7))
            .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")),
        "UPDATE t SET n = n + 1 WHERE id = " + rows,
        "SELECT n, COUNT(*) FROM t WHERE id BETWEEN 50 AND 80 GROUP BY n");
    rows += ROWS_PER_ROUND;
    assertThatThrownBy(() -> Sql.execute(connection, "INSERT INTO t VALUES (0, 0)"))
        .hasMessageContaining("Duplicate");
  }

  @AfterAll
  void stop() throws Exception {
    for (AutoCloseable part : started.reversed()) {
      part.close();
    }
  }

  @Test
  @Order(1)
  void metricsFollowTheNamingRulesAndEachIsDocumentedOnce() throws Exception {
    Set<String> served = new TreeSet<>();
    for (Member member : cluster.members()) {
      Exposition metrics = new Exposition(Http.get(member.process(), "/metrics").body());
      metrics.assertFollowsTheNamingRules();
      served.addAll(metrics.names());
    }
    assertThat(Manual.metrics("Metrics of the nodes", "teraleaf_"))
        .containsExactlyInAnyOrderElementsOf(served);
  }

  @Test
  @Order(2)
  void everyQueryOfEveryDashboardReturnsData() throws Exception {
    List<JsonNode> dashboards = chart.dashboards();
    assertThat(dashboards).hasSize(3);
    eventually(() -> {
      work();
      assertThat(
              prometheus.labelValues("rate(teraleaf_segments_skipped_total[1m]) > 0", "instance"))
          .containsExactlyInAnyOrder("leaf1", "leaf2");
      assertThat(prometheus.labelValues("rate(teraleaf_statements_total[1m]) > 0", "kind"))
          .contains("select", "insert", "update");
      for (JsonNode dashboard : dashboards) {
        assertShowsData(dashboard);
      }
    });
  }

  private void assertShowsData(JsonNode dashboard) throws IOException, InterruptedException {
    Map<String, String> variables = chooseVariables(dashboard);
    assertThat(variables)
        .containsEntry("namespace", Chart.NAMESPACE)
        .containsEntry("cluster", CLUSTER);
    assertThat(dashboard.findParents("expr")).isNotEmpty();
    for (JsonNode target : dashboard.findParents("expr")) {
      assertAnswered(
          substitute(target.required("expr").asText(), variables),
          target.path("legendFormat").asText());
    }
  }

  /** Takes the first value that each variable's own query offers, as Grafana does. */
  private Map<String, String> chooseVariables(JsonNode dashboard)
      throws IOException, InterruptedException {
    Map<String, String> variables = new HashMap<>(Map.of("__rate_interval", "5m"));
    for (JsonNode variable : dashboard.requiredAt("/templating/list")) {
      Matcher query =
          Pattern.compile("label_values\\((.+), (\\w+)\\)")
              .matcher(variable.required("query").asText());
      if (query.matches()) {
        List<String> values =
            prometheus.labelValues(substitute(query.group(1), variables), query.group(2));
        assertThat(values).as(query.group()).isNotEmpty();
        variables.put(variable.required("name").asText(), values.getFirst());
      }
    }
    return variables;
  }

  private static String substitute(String query, Map<String, String> variables) {
    return Pattern.compile("\\$(\\w+)")
        .matcher(query)
        .replaceAll(name -> variables.get(name.group(1)));
  }

  private void assertAnswered(String query, String legend)
      throws IOException, InterruptedException {
    assertThat(prometheus.query(query))
        .as(query)
        .isNotEmpty()
        .allSatisfy(labels ->
            assertThat(labels.keySet()).containsAll(Manual.all("\\{\\{(\\w+)}}", legend)));
    for (Selector selector : Selector.allIn(query)) {
      assertThat(selector.matchers())
          .as(query)
          .contains("namespace=\"shop\"", "teraleaf_cluster=\"market\"");
      assertSelectsSomething(selector);
    }
  }

  private void assertSelectsSomething(Selector selector) throws IOException, InterruptedException {
    for (String query : selector.alternatives()) {
      // A scrape may fail on a busy machine.
      assertThat(prometheus.query("last_over_time(" + query + "[5m])")).as(query).isNotEmpty();
    }
  }

  @Test
  @Order(3)
  void theAlertsReadSeriesThatExistAndNoticeALostLeaf() throws Exception {
    for (JsonNode alert : chart.alerts()) {
      for (Selector selector : Selector.allIn(alert.required("expr").asText())) {
        if (!selector.isOperators()) {
          assertSelectsSomething(selector);
        }
      }
    }
    List<String> ofLostLeaf =
        List.of(
            "TeraleafNodeNotReady", "TeraleafNodesOffline", "TeraleafPartitionsUnderReplicated");
    // The certificate lasts a day.
    eventually(() ->
        assertThat(raisedAlerts())
            .contains("TeraleafCertificateExpiring")
            .doesNotContainAnyElementsOf(ofLostLeaf));

    cluster.leaves().getLast().kill();
    eventually(() ->
        assertThat(raisedAlerts())
            .containsAll(ofLostLeaf)
            .doesNotContain("TeraleafNoLeader", "TeraleafPartitionsUnavailable"));
    eventually(() ->
        assertThat(prometheus.rules())
            .hasSameSizeAs(chart.alerts())
            .allSatisfy(rule ->
                assertThat(rule.required("health").asText()).as("%s", rule).isEqualTo("ok")));
  }

  /** Pending or firing. */
  private List<String> raisedAlerts() throws IOException, InterruptedException {
    return prometheus.labelValues("ALERTS", "alertname");
  }

  private static void eventually(ThrowingRunnable assertion) {
    await()
        .pollInterval(Duration.ofMillis(250))
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(assertion);
  }
}
