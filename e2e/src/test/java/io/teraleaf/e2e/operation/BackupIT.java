package io.teraleaf.e2e.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Deployment.Shape;
import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.SeaweedFs;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backups of real processes, to a real S3 server and through {@code kill -9}. */
class BackupIT {
  private static final int ROWS = 300_000;
  private static final String BACKUP = "BACKUP DATABASE shop TO 's3://vault/a b/é'";
  private static final int BYTES = 5;
  private static final int BYTES_WRITTEN = 6;

  @TempDir Path folder;

  private static void fill(Connection connection) throws SQLException {
    Sql.execute(
        connection,
        "CREATE DATABASE shop PARTITIONS 3",
        "CREATE TABLE shop.orders (id INT PRIMARY KEY, code VARCHAR(40) UNIQUE)",
        "CREATE ROWSTORE TABLE shop.carts (id INT PRIMARY KEY, code VARCHAR(40))");
    String csv =
        IntStream.range(0, ROWS)
            .mapToObj(id -> id + "," + UUID.nameUUIDFromBytes(("" + id).getBytes(UTF_8)) + "\n")
            .collect(Collectors.joining());
    Sql.loadCsv(connection, "shop.orders", new ByteArrayInputStream(csv.getBytes(UTF_8)));
    Sql.execute(
        connection,
        "INSERT INTO shop.carts SELECT * FROM shop.orders WHERE id < 1000",
        "OPTIMIZE TABLE shop.orders FULL");
  }

  private static List<List<String>> rowsOf(Connection connection, String database)
      throws SQLException {
    List<List<String>> rows =
        Sql.rows(connection, "SELECT * FROM " + database + ".orders ORDER BY id");
    rows.addAll(Sql.rows(connection, "SELECT * FROM " + database + ".carts ORDER BY id"));
    return rows;
  }

  private static List<String> resultOf(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.execute(sql);
      ResultSet result = statement.getResultSet();
      result.next();
      List<String> row = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(result.getString(column));
      }
      return row;
    }
  }

  @Test
  void aBackupInS3StartsALargerCluster() throws Exception {
    Path profile = Files.writeString(folder.resolve("profile"), "not a profile");
    try (SeaweedFs s3 = new SeaweedFs(Files.createDirectory(folder.resolve("s3")))) {
      // The SDK would fail on any of these.
      UnaryOperator<NodeCommand> settings =
          node ->
              s3.offerTo(node)
                  .withVariable("AWS_CONFIG_FILE", profile.toString())
                  .withVariable("AWS_SHARED_CREDENTIALS_FILE", profile.toString())
                  .withVariable("AWS_ENDPOINT_URL", "not a URL")
                  .withVariable("AWS_DEFAULTS_MODE", "not a mode");
      List<List<String>> original;
      try (Deployment one = Deployment.start(Shape.ONE_PROCESS, folder.resolve("one"), settings);
          Connection connection = one.connect()) {
        fill(connection);
        String first = resultOf(connection, BACKUP).getFirst();
        Sql.execute(
            connection, "DELETE FROM shop.orders WHERE id % 1000 = 1", "TRUNCATE shop.carts");
        List<String> second = resultOf(connection, BACKUP);
        assertThat(Long.parseLong(second.get(BYTES_WRITTEN)))
            .isBetween(1L, Long.parseLong(second.get(BYTES)) / 100);
        assertThat(
                resultOf(connection, "DROP BACKUP '" + first + "' FROM 's3://vault/a b/é'")
                    .getLast())
            .isNotEqualTo("0");
        original = rowsOf(connection, "shop");
      }
      try (Deployment three =
              Deployment.start(Shape.TWO_LEAVES, folder.resolve("three"), settings);
          Connection connection = three.connect()) {
        Sql.execute(connection, "RESTORE DATABASE shop FROM 's3://vault/a b/é'");
        assertThat(rowsOf(connection, "shop").equals(original)).isTrue();
        assertThat(Sql.rows(connection, "SHOW BACKUPS FROM 's3://vault/a b/é'")).hasSize(1);
      }
      NodeCommand wrong =
          s3.offerTo(Installation.node(folder.resolve("wrong")))
              .withVariable("TERALEAF_S3_SECRET_KEY", "a-wrong-secret");
      try (NodeProcess node = NodeProcess.start(wrong);
          Connection connection = node.connect()) {
        assertThatThrownBy(() -> Sql.execute(connection, "CREATE DATABASE shop", BACKUP))
            .hasMessageContaining("403")
            .satisfies(error ->
                assertThat(error.getMessage() + node.output())
                    .doesNotContain("a-wrong-secret", SeaweedFs.ACCESS_KEY));
      }
    }
  }

  @Test
  void aCrashInARestoreLeavesNoDatabase() throws Exception {
    Path root = Files.createDirectory(folder.resolve("root"));
    NodeCommand command = Installation.node(folder.resolve("node")).withFlag("--backup-root", root);
    String restore = "RESTORE DATABASE shop AS twin FROM 'nightly'";
    try (NodeProcess node = NodeProcess.start(command);
        Connection connection = node.connect()) {
      fill(connection);
      Sql.execute(connection, "BACKUP DATABASE shop TO 'nightly'");
      FutureTask<List<String>> restoring = new FutureTask<>(() -> resultOf(connection, restore));
      Thread.ofPlatform().start(restoring);
      await()
          .atMost(Duration.ofMinutes(1))
          .pollInterval(Duration.ofMillis(2))
          .until(() -> partitionsIn(command) > 3);
      node.kill();
      assertThatThrownBy(restoring::get).hasCauseInstanceOf(SQLException.class);
    }
    try (NodeProcess node = NodeProcess.start(command);
        Connection connection = node.connect()) {
      assertThat(Sql.rows(connection, "SHOW DATABASES")).doesNotContain(List.of("twin"));
      await().atMost(Duration.ofMinutes(1)).until(() -> partitionsIn(command) == 3);
      Sql.execute(connection, restore);
      assertThat(rowsOf(connection, "twin").equals(rowsOf(connection, "shop"))).isTrue();
    }
  }

  private static long partitionsIn(NodeCommand node) throws IOException {
    try (Stream<Path> all = Files.list(node.data().resolve("partitions"))) {
      return all.count();
    }
  }
}
