package io.teraleaf.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.server.MemoryDir;
import io.teraleaf.server.TestCluster;
import io.teraleaf.storage.StorageOptions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What only a whole node shows of rowstores: restarts, the memory limit, and reclaiming. */
class RowstoreTest {
  private static final String MEMORY =
      "SELECT SUM(memory_use) FROM information_schema.table_statistics";

  @Test
  void loadedAndChangedRowsAndEveryReferenceCopySurviveRestarts(@MemoryDir Path folder)
      throws SQLException {
    String join = "SELECT COUNT(*), SUM(t.id), SUM(r.n), COUNT(t.note) FROM t JOIN r ON r.k = t.k";
    try (TestCluster cluster =
        new TestCluster(folder, 2, StorageOptions.DEFAULT.withRows(1000, 300))) {
      try (Client client = new Client(cluster)) {
        client.run(
            "CREATE ROWSTORE TABLE t (id INT PRIMARY KEY, code INT UNIQUE, k INT, note TEXT SPARSE)");
        client.run("CREATE ROWSTORE REFERENCE TABLE r (k INT PRIMARY KEY, n INT)");
        client.load(
            "LOAD DATA LOCAL INFILE 'f' INTO TABLE t (id) SET code = -id, k = id % 2000",
            IntStream.range(0, 10_000).mapToObj(id -> id + "\n").collect(Collectors.joining()));
        client.run("INSERT INTO r SELECT id, 0 FROM t WHERE id < 2000");
      }
      for (int round = 1; round <= 2; round++) {
        try (Client client = new Client(cluster)) {
          client.run("DELETE FROM t WHERE id >= " + (10_000 - 3000 * round));
          client.run("UPDATE t SET note = 'seen' WHERE k = " + round);
          client.run("UPDATE r SET n = n + 1");
        }
        cluster.restart();
      }
      try (Client client = new Client(cluster)) {
        assertThat(client.row(join)).isEqualTo("4000 7998000 8000 4");
        assertThat(client.row("SELECT id, note FROM t WHERE code = -2001")).isEqualTo("2001 seen");
        assertThatThrownBy(() -> client.run("INSERT INTO t (id, code) VALUES (9000, -5)"))
            .hasMessage("Duplicate entry '-5' for key 'code'");
        client.run("INSERT INTO t (id, code) VALUES (9000, -9000)");
      }
    }
  }

  @Test
  void aFullTableKeepsItsRowsAndTakesMoreAfterADelete(@MemoryDir Path folder) throws SQLException {
    String insert = "INSERT INTO t (body) VALUES (REPEAT('x', 4000000))";
    try (TestCluster cluster = TestCluster.single(folder);
        Client client = new Client(cluster)) {
      client.run("CREATE ROWSTORE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, body LONGTEXT)");
      AtomicInteger taken = new AtomicInteger();
      assertThatThrownBy(
              () -> {
                for (; taken.get() < 100; taken.incrementAndGet()) {
                  client.run(insert);
                }
              })
          .hasMessageStartingWith("The table 't' is full")
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(1114));
      assertThat(client.row("SELECT COUNT(*) FROM t")).isEqualTo(taken.toString());
      assertThat(Long.parseLong(client.row(MEMORY)) / 4_000_000).isEqualTo(taken.get());
      client.run("DELETE FROM t WHERE id > 1");
      await().until(() -> Long.parseLong(client.row(MEMORY)) < 5_000_000);
      client.run(insert);
      assertThat(client.row("SELECT SUM(LENGTH(body)) FROM t")).isEqualTo("8000000");
    }
  }
}
