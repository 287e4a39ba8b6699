package io.teraleaf.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.prometheus.client.Collector;
import io.prometheus.client.CollectorRegistry;
import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.TestCluster;
import io.teraleaf.storage.StorageOptions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values of metrics, each against what SQL tells of the same thing. */
class NodeMetricsTest {
  private static final List<String> NODES = List.of("aggregator", "leaf-0", "leaf-1");

  private static TestCluster cluster;
  private static Connection connection;

  @BeforeAll
  static void start(@TempDir Path data, @TempDir Path backups) throws SQLException {
    cluster =
        new TestCluster(
            data,
            2,
            StorageOptions.DEFAULT.withRows(100, 100),
            new BackupSettings(Optional.of(backups), Optional.empty(), Optional.empty(), "", ""));
    connection = cluster.connect();
    run("CREATE DATABASE d PARTITIONS 2");
    run("CREATE TABLE d.t (id INT PRIMARY KEY, n INT)");
    run(
        IntStream.range(0, 1000)
            .mapToObj(id -> "(%d, %d)".formatted(id, id % 7))
            .collect(Collectors.joining(",", "INSERT INTO d.t VALUES ", "")));
    run("OPTIMIZE TABLE d.t FULL");
  }

  @AfterAll
  static void stop() throws SQLException {
    try (var _ = cluster) {
      connection.close();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SELECT SUM(n) FROM d.t WHERE id BETWEEN 10 AND 20, 5",
    "SELECT n FROM d.t WHERE id = 500, 2",
    // What this skips depends on which thread gets ahead.
    "SELECT n FROM d.t WHERE n = 3 ORDER BY id DESC LIMIT 1, 0"
  })
  void segmentsAreCountedAsTheProfileCountsThem(String query, double fewestSkipped)
      throws SQLException {
    double scanned = sum("segments_scanned_total");
    double skipped = sum("segments_skipped_total");
    run("PROFILE " + query);
    String profile = String.join("\n", column("SHOW PROFILE", "PROFILE"));
    assertThat(sum("segments_scanned_total") - scanned)
        .as(profile)
        .isPositive()
        .isEqualTo(countIn(profile, "segments_scanned"));
    assertThat(sum("segments_skipped_total") - skipped)
        .as(profile)
        .isGreaterThanOrEqualTo(fewestSkipped)
        .isEqualTo(countIn(profile, "segments_skipped"));
  }

  @ParameterizedTest
  @CsvSource({"SELECT nothing FROM d.t, client", "'INSERT INTO d.t VALUES (1, 1)', conflict"})
  void anErrorIsCountedUnderItsCauseAlone(String statement, String cause) {
    double all = sum("statement_errors_total");
    double ofCause = sum("statement_errors_total", cause);
    assertThatThrownBy(() -> run(statement)).isInstanceOf(SQLException.class);
    assertThat(sum("statement_errors_total")).isEqualTo(all + 1);
    assertThat(sum("statement_errors_total", cause)).isEqualTo(ofCause + 1);
  }

  @Test
  void aBackupIsReportedUntilItsDatabaseIsDropped() throws SQLException {
    run("CREATE DATABASE e PARTITIONS 1");
    run("CREATE TABLE e.t (a INT)");
    run("INSERT INTO e.t VALUES (1)");
    double written =
        Double.parseDouble(column("BACKUP DATABASE e TO 'b'", "Bytes_written").getFirst());
    run("BACKUP DATABASE e TO 'b'");
    assertThat(sum("backup_bytes_total", "written")).isPositive().isEqualTo(written);
    assertThat(sum("backup_bytes_total", "reused")).isEqualTo(written);
    String newest = column("SHOW BACKUPS FROM 'b'", "Snapshot_time").getLast();
    assertThat((long) sum("backup_snapshot_timestamp_seconds", "e"))
        .isEqualTo(LocalDateTime.parse(newest.replace(' ', 'T')).toEpochSecond(ZoneOffset.UTC));
    run("DROP DATABASE e");
    assertThat(samples("backup_snapshot_timestamp_seconds")).isEmpty();
  }

  @Test
  void lagGrowsWhileAFollowerIsAwayAndEndsWhenItIsLevel() {
    ConditionFactory eventually = await().atMost(Duration.ofSeconds(60));
    cluster.stop("leaf-1");
    CollectorRegistry survivor = cluster.node("leaf-0").metrics();
    eventually.until(() -> survivor.getSampleValue("teraleaf_replication_followers_behind") == 2);
    double lag = survivor.getSampleValue("teraleaf_replication_lag_seconds");
    eventually.until(() -> survivor.getSampleValue("teraleaf_replication_lag_seconds") > lag);

    cluster.start("leaf-1", Role.LEAF);
    eventually.until(() ->
        sum("cluster_partitions", "healthy") == 2
            && sum("replication_followers_behind") == 0
            && sum("replication_lag_seconds") == 0);
    // The other tests count what one try of a statement does.
    eventually.until(() -> column("SHOW LEAVES", "PRIMARIES").equals(List.of("1", "1")));
  }

  @Test
  void aLongConditionIsCutInItsLabel() throws SQLException {
    run("CREATE TABLE d.named (s VARCHAR(999), KEY k (s) WHERE s < '" + "🌿".repeat(500) + "')");
    assertThat(samples("index_target_info"))
        .singleElement()
        .extracting(sample -> sample.labelValues.getLast())
        .isEqualTo("s < '" + "🌿".repeat(251));
  }

  @Test
  void theDiskAndItsSyncsAreMeasured() throws SQLException {
    double seconds = sum("log_sync_seconds_total");
    run("INSERT INTO d.t VALUES (-1, 0)");
    assertThat(sum("log_sync_seconds_total")).isGreaterThan(seconds);
    assertThat(samples("disk_size_bytes")).hasSameSizeAs(NODES);
    assertThat(sum("disk_available_bytes")).isPositive().isLessThan(sum("disk_size_bytes"));
  }

  private static double countIn(String profile, String counter) {
    return Pattern.compile(counter + "=(\\d+)")
        .matcher(profile)
        .results()
        .mapToDouble(found -> Double.parseDouble(found.group(1)))
        .sum();
  }

  private static double sum(String name, String... labelValues) {
    return samples(name).stream()
        .filter(sample -> sample.labelValues.containsAll(List.of(labelValues)))
        .mapToDouble(sample -> sample.value)
        .sum();
  }

  private static List<Collector.MetricFamilySamples.Sample> samples(String name) {
    return NODES.stream()
        .flatMap(
            node -> Collections.list(cluster.node(node).metrics().metricFamilySamples()).stream())
        .flatMap(family -> family.samples.stream())
        .filter(sample -> sample.name.equals("teraleaf_" + name))
        .toList();
  }

  private static void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static List<String> column(String sql, String name) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      ResultSet rows = statement.getResultSet();
      List<String> values = new ArrayList<>();
      while (rows.next()) {
        values.add(rows.getString(name));
      }
      return values;
    }
  }
}
