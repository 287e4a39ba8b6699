package io.teraleaf.e2e.kubernetes;

import static io.teraleaf.e2e.kubernetes.DatabaseCluster.conditionOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.teraleaf.e2e.harness.SeaweedFs;
import io.teraleaf.e2e.harness.Slow;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.kubernetes.local.LocalNode;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import io.teraleaf.e2e.monitoring.MonitoredPods;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * IndexMaintenance and TeraleafBackup on one cluster, and a second cluster from its backups. It
 * must act while a build lasts, so nothing runs beside it.
 */
@OnKubernetes
@Isolated
class KubernetesMaintenanceIT {
  private static final String MAINTENANCE = "indexmaintenances";
  private static final String BACKUPS = "teraleafbackups";
  private static final String TRADE = "cluster: minimal, database: market, table: trade, ";
  private static final String BY_PRICE =
      " FROM information_schema.index_coverage WHERE index_name = 'by_price'";

  /** With small segments and a known number of cores, a build at 1% takes many seconds. */
  private static final String SETTINGS =
      "settings: {segmentRows: 16384, javaOptions: '-XX:TieredStopAtLevel=1 -XX:ActiveProcessorCount=2'}\n";

  private Kubernetes kubernetes;
  private TestNamespace namespace;
  private DatabaseCluster cluster;
  private SeaweedFs s3;
  private LocalNode.Offer offer;
  private String s3Settings = "";

  @BeforeAll
  void start(Kubernetes shared, @TempDir Path folder) throws Exception {
    kubernetes = shared;
    namespace = kubernetes.newNamespace("maintenance");
    if (kubernetes.api().localNode().isPresent() && Tool.SEAWEEDFS.find().isPresent()) {
      s3 = new SeaweedFs(folder);
      offer = kubernetes.api().localNode().get().offer(s3.port());
      namespace.kubectl(
          "create",
          "secret",
          "generic",
          "s3-keys",
          "--from-literal=accessKey=" + SeaweedFs.ACCESS_KEY,
          "--from-literal=secretKey=" + SeaweedFs.SECRET_KEY);
      s3Settings = "s3: {endpoint: 'http://%s', secretName: s3-keys}\n".formatted(offer.address());
    }
    cluster = kubernetes.cluster(namespace, "minimal");
    cluster.apply(SETTINGS + s3Settings);
  }

  @AfterAll
  void deleteAll() throws Exception {
    try (var _ = s3;
        var _ = offer;
        var _ = namespace) {
      cluster.close();
    }
  }

  @Test
  @Order(1)
  void mistakesAreRefusedAtOnce() {
    assertThatThrownBy(
            () -> apply("IndexMaintenance", "both", TRADE + "rebuild: true, optimize: Full"))
        .hasMessageContaining("exactly one of");
    assertThatThrownBy(
            () -> apply("IndexMaintenance", "lag", TRADE + "advance: {column: a, lag: 1y}"))
        .hasMessageContaining("spec.advance.lag");
    assertThatThrownBy(() -> apply("TeraleafBackup", "folder", "cluster: minimal, location: /tmp"))
        .hasMessageContaining("spec.location");
    assertThatThrownBy(() ->
            cluster.edit("{s3: {region: a, secretName: b}, restore: {location: 's3://vault'}}"))
        .hasMessageContaining("restore is for a new cluster");
  }

  @Test
  @Order(2)
  void aRunRollsOverTheLeavesUnderInsertsThoughTheOperatorIsKilled() throws Exception {
    cluster.awaitSettled();
    Trades trades = new Trades(cluster);
    JsonNode started;
    JsonNode ended;
    try (trades;
        BuildWatch builds = new BuildWatch(cluster)) {
      apply(
          "IndexMaintenance",
          "nightly",
          TRADE + "indexes: [by_prize], advance: {column: trade_time, lag: 1h}, cpuPercent: 1");
      assertThat(
              conditionOf(await(MAINTENANCE, "nightly", "UnknownIndex"), "Succeeded")
                  .path("message")
                  .asText())
          .contains("'by_prize'");
      namespace.editSpec(MAINTENANCE, "nightly", "indexes: [by_price]");
      builds.awaitExactly(cluster.leaf(0));
      started = await(MAINTENANCE, "nightly", "Running");
      apply("IndexMaintenance", "rival", TRADE + "optimize: Flush");
      await(MAINTENANCE, "rival", "AnotherRun");
      trades.awaitProgress();

      namespace.editSpec(MAINTENANCE, "nightly", "cpuPercent: 10");
      kubernetes.operator().kill();
      ended = await(MAINTENANCE, "nightly", "Completed");
      trades.awaitProgress();
      assertThat(builds.history().stream().map(Set::toString).collect(Collectors.joining()))
          .as("leaf 0 alone under each operator, and only then leaf 1")
          .matches("(\\[minimal-leaf-0]){2,}(\\[minimal-leaf-1])+");
    }

    Instant boundary = time(started, "/lastRun/startTime").minus(Duration.ofHours(1));
    assertThat(time(ended, "/boundary")).isEqualTo(boundary);
    assertThat(ended.path("leaves").findValuesAsText("state")).containsExactly("Done", "Done");
    List<String> eachLeaf =
        List.of(
            "side = 'buy' AND `trade_time` < '" + Trades.SQL_TIME.format(boundary) + "'",
            "complete",
            Long.toString(trades.buysBefore(boundary)));
    assertThat(time(await(MAINTENANCE, "rival", "Completed"), "/lastRun/startTime"))
        .isAfterOrEqualTo(time(ended, "/lastRun/endTime"));
    Waiting.until(
        "each leaf to index just those rows",
        () -> cluster.rows("SELECT target, state, rows_covered" + BY_PRICE),
        List.of(eachLeaf, eachLeaf)::equals);
    assertThat(kubernetes.operator().metrics())
        .containsPattern(
            "teraleaf_operator_run_last_success_timestamp_seconds\\{kind=\"IndexMaintenance\".*name=\"nightly\"");
  }

  @Test
  @Order(3)
  void thePodsAndTheOperatorsMetricsAreAsMonitoringExpects() throws Exception {
    MonitoredPods monitored = new MonitoredPods();
    assertThat(monitored.scrapedIn(namespace))
        .hasSize(3)
        .hasSameElementsAs(cluster.pods().keySet());
    assertThat(monitored.scrapedIn(kubernetes.operator().namespace())).isNotEmpty();
    apply("IndexMaintenance", "leap", TRADE + "optimize: Flush, schedule: '0 0 29 2 *'");
    monitored.assertOperatorServesWhatAlertsAndManualName(
        Waiting.until(
            "a run to be due",
            kubernetes.operator()::metrics,
            text -> text.contains("\nteraleaf_operator_run_next_timestamp_seconds")));
    namespace.kubectl("delete", MAINTENANCE, "leap");
  }

  @Test
  @Order(4)
  void suspendingOrDeletingARunEndsItsStatement() throws Exception {
    try (BuildWatch builds = new BuildWatch(cluster)) {
      apply(
          "IndexMaintenance",
          "tickets",
          TRADE + "indexes: ['by `ticket`'], advance: {column: trade_time}, cpuPercent: 1");
      builds.awaitExactly(cluster.leaf(0));
      namespace.editSpec(MAINTENANCE, "tickets", "suspend: true");
      builds.awaitExactly();
      await(MAINTENANCE, "tickets", "Suspended");
      namespace.editSpec(MAINTENANCE, "tickets", "suspend: false");
      builds.awaitExactly(cluster.leaf(0));
      namespace.kubectl("delete", MAINTENANCE, "tickets");
      builds.awaitExactly();
    }
    assertThat(
            cluster.column(
                "SELECT rows_pending > 0 FROM information_schema.index_coverage WHERE index_name LIKE '%ticket%'"))
        .containsExactly("1", "1");
    assertThat(kubernetes.operator().metrics()).doesNotContain("tickets");
  }

  @Test
  @Order(5)
  @Slow
  void aRunGoesOnAfterItsLeafIsKilled() throws Exception {
    try (BuildWatch builds = new BuildWatch(cluster)) {
      apply(
          "IndexMaintenance",
          "slide",
          TRADE + "advance: {column: trade_time, retain: 40h}, cpuPercent: 1");
      builds.awaitExactly(cluster.leaf(0));
      namespace.editSpec(MAINTENANCE, "slide", "cpuPercent: 100");
      namespace.kill(cluster.leaf(0));
      assertThat(await(MAINTENANCE, "slide", "Completed").at("/lastRun/failures").asInt()).isZero();
      assertThat(builds.history()).allMatch(leaves -> leaves.size() == 1);
    }
    assertThat(
            cluster.column(
                "SELECT state FROM information_schema.index_coverage WHERE target LIKE '% >= %'"))
        .hasSize(4)
        .containsOnly("complete");
    apply(
        "IndexMaintenance",
        "anew",
        TRADE + "rebuild: true, leavesAtATime: 2, schedule: '* * * * *'");
    assertThat(time(await(MAINTENANCE, "anew", "Completed"), "/nextRunTime").getEpochSecond() % 60)
        .isZero();
    namespace.kubectl("delete", MAINTENANCE, "anew");
  }

  @Test
  @Order(6)
  void aNewClusterStartsFromTheBackupThatRetentionKept() throws Exception {
    Tool.SEAWEEDFS.require();
    assumeTrue(s3 != null, "pods cannot reach an S3 server on this machine");
    cluster.execute(
        "CREATE DATABASE `it's odd`",
        "CREATE ROWSTORE TABLE `it's odd`.note (id INT PRIMARY KEY, body VARCHAR(20))",
        "INSERT INTO `it's odd`.note VALUES (1, 'ø'), (2, NULL)");
    apply(
        "TeraleafBackup",
        "nightly",
        "cluster: minimal, location: 's3://vault/minimal', schedule: '0 0 29 2 *', runToken: a, retention: {keepLast: 1}");
    List<String> first =
        await(BACKUPS, "nightly", "Completed").path("backups").findValuesAsText("id");
    cluster.execute(
        "DELETE FROM market.trade WHERE id % 1000 = 7",
        "UPDATE `it's odd`.note SET body = 'later' WHERE id = 2");
    namespace.editSpec(BACKUPS, "nightly", "runToken: b");
    List<String> kept =
        await(BACKUPS, "nightly", "Completed").path("backups").findValuesAsText("id");
    assertThat(kept).hasSize(2).doesNotContainAnyElementsOf(first);
    assertThat(cluster.column("SHOW BACKUPS FROM 's3://vault/minimal'")).isEqualTo(kept);

    try (DatabaseCluster restored = kubernetes.cluster(namespace, "restored")) {
      restored.apply(
          SETTINGS + s3Settings + "leaves: {count: 1}\nrestore: {location: 's3://vault/minimal'}");
      List<List<String>> original = rowsOf(cluster);
      cluster.edit("hibernate: true");
      JsonNode status =
          restored.awaitStatus(
              "to be ready",
              seen -> conditionOf(seen, "Ready").path("status").asText().equals("True"));
      assertThat(status.at("/restore/databases").findValuesAsText("backup")).isEqualTo(kept);
      List<List<String>> copy = rowsOf(restored);
      assertThat(copy.size()).isEqualTo(original.size()).isGreaterThan(199_000);
      assertThat(
              IntStream.range(0, copy.size())
                  .filter(row -> !copy.get(row).equals(original.get(row)))
                  .findFirst())
          .as("the first row that differs")
          .isEmpty();
    }
  }

  private static List<List<String>> rowsOf(DatabaseCluster source) throws Exception {
    try (Connection connection = source.connect()) {
      List<List<String>> rows = Sql.rows(connection, "SHOW CREATE TABLE market.trade");
      rows.addAll(Sql.rows(connection, "SELECT * FROM `it's odd`.note ORDER BY id"));
      rows.addAll(Sql.rows(connection, "SELECT * FROM market.trade ORDER BY id"));
      return rows;
    }
  }

  private void apply(String kind, String name, String spec) throws Exception {
    namespace.apply(
        "apiVersion: teraleaf.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}"
            .formatted(kind, name, spec));
  }

  /** Waits until the condition has this reason for the present spec, and gives the status. */
  private JsonNode await(String plural, String name, String reason) throws Exception {
    long generation = namespace.get(plural, name).at("/metadata/generation").asLong();
    return Waiting.until(
        name + " to say " + reason,
        () -> namespace.get(plural, name).path("status"),
        status ->
            status.path("observedGeneration").asLong() == generation
                && conditionOf(status, "Succeeded").path("reason").asText().equals(reason));
  }

  private static Instant time(JsonNode status, String field) {
    return Instant.parse(status.at(field).asText());
  }
}
