package io.teraleaf.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.teraleaf.server.TestCluster;
import io.teraleaf.storage.StorageOptions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Several connections at the same rows, while small segments are flushed and merged. */
@ParameterizedClass
@CsvSource({"0, TABLE", "2, TABLE", "0, ROWSTORE TABLE"})
class RacingWritesTest {
  private static final int CLIENTS = 4;
  private static final int ROUNDS = 25;

  private interface Work {
    void run(Client client, int number, int round) throws SQLException;
  }

  private static TestCluster cluster;

  @Parameter(0)
  int leaves;

  @Parameter(1)
  String tableType = "";

  @BeforeParameterizedClassInvocation
  static void start(int leaves, String tableType, @TempDir Path folder) {
    cluster =
        new TestCluster(
            folder.resolve(tableType + leaves), leaves, StorageOptions.DEFAULT.withRows(64, 16));
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    cluster.close();
  }

  @Test
  void upsertsOfNewKeysLoseNoIncrement() throws Exception {
    assertThat(
            race(
                "upserted (id INT AUTO_INCREMENT PRIMARY KEY, k INT UNIQUE, n INT)",
                (client, number, round) ->
                    client.run(
                        "INSERT INTO upserted (k, n) VALUES (%d, 1), (%d, 1) ON DUPLICATE KEY UPDATE n = n + 1"
                            .formatted(2 * round + number % 2, 2 * round + 1 - number % 2)),
                "SELECT COUNT(*), MIN(n), MAX(n) FROM upserted"))
        .isEqualTo("%d %d %d".formatted(2 * ROUNDS, CLIENTS, CLIENTS));
  }

  @Test
  void updatesOfOneRowAndOfAllLoseNoIncrement() throws Exception {
    assertThat(
            race(
                "counted (id INT PRIMARY KEY, n INT)",
                (client, number, round) -> {
                  client.run("INSERT IGNORE INTO counted VALUES (0, 0), (1, 0), (2, 0), (3, 0)");
                  client.run(
                      "UPDATE counted SET n = n + 1 WHERE id = " + (number + round) % CLIENTS);
                  client.run("UPDATE counted SET n = n + 1000");
                },
                "SELECT MIN(n), MAX(n) FROM counted"))
        .isEqualTo("%1$d %1$d".formatted(ROUNDS + 1000 * CLIENTS * ROUNDS));
  }

  @Test
  void replacesLeaveOneRowForEachKey() throws Exception {
    assertThat(
            race(
                "replaced (id INT PRIMARY KEY, k INT UNIQUE)",
                (client, number, round) ->
                    client.run(
                        "REPLACE INTO replaced VALUES (%d, %d)"
                            .formatted(round * CLIENTS + number, round % 3)),
                "SELECT COUNT(*), COUNT(DISTINCT k) FROM replaced"))
        .isEqualTo("3 3");
  }

  @Test
  void eachJobOfAQueueIsTakenOnce() throws Exception {
    assertThat(
            race(
                "jobs (id INT AUTO_INCREMENT PRIMARY KEY, taken INT)",
                (client, _, _) -> {
                  client.run("INSERT INTO jobs (taken) VALUES (0)");
                  List<String> job;
                  client.run("BEGIN");
                  do {
                    job =
                        client.rows(
                            "SELECT id FROM jobs WHERE taken = 0 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED");
                  } while (job.isEmpty());
                  client.run("UPDATE jobs SET taken = taken + 1 WHERE id = " + job.getFirst());
                  client.run("COMMIT");
                },
                "SELECT MAX(id), MIN(taken), MAX(taken) FROM jobs"))
        .isEqualTo(CLIENTS * ROUNDS + " 1 1");
  }

  @Test
  void noWriteLeavesAnOrphan() throws Exception {
    new FamilyRace(cluster, Long.getLong("seed", 1))
        .run(
            tableType,
            Integer.getInteger("transactions", 2 * ROUNDS),
            leaves == 0 ? () -> {} : () -> cluster.restartLeaf(0));
  }

  /** The delete is uncommitted, and comes before or after the key has been announced. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofANewForeignKeyAndADeleteOfItsParentOneFails(boolean deletesFirst) throws Exception {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        Client altering = new Client(cluster);
        Client writing = new Client(cluster);
        Client deleting = new Client(cluster)) {
      altering.run("DROP TABLE IF EXISTS ward, guardian");
      altering.run("CREATE " + tableType + " guardian (id INT PRIMARY KEY)");
      altering.run("CREATE " + tableType + " ward (id INT PRIMARY KEY)");
      altering.run("INSERT INTO guardian VALUES (1)");
      writing.run("BEGIN");
      writing.run("INSERT INTO ward VALUES (1)");
      deleting.run("BEGIN");
      String delete = "DELETE FROM guardian";
      boolean deleted = deletesFirst && succeeds(deleting, delete, 1451);
      Future<Boolean> added =
          threads.submit(() ->
              succeeds(
                  altering, "ALTER TABLE ward ADD FOREIGN KEY (id) REFERENCES guardian", 1452));
      await().pollInterval(Duration.ofMillis(10)).until(RacingWritesTest::isAnnounced);
      Future<Boolean> deletedLater =
          threads.submit(() -> !deletesFirst && succeeds(deleting, delete, 1451));
      writing.run("COMMIT");
      deleted |= deletedLater.get();
      deleting.run("COMMIT");
      assertThat(added.get()).isNotEqualTo(deleted);
    }
  }

  /** The DROP fails either way: for the key, or for the table that does not exist. */
  private static boolean isAnnounced() throws SQLException {
    try (Client client = new Client(cluster)) {
      return catchThrowableOfType(SQLException.class, () -> client.run("DROP TABLE guardian, nope"))
              .getErrorCode()
          == 3730;
    }
  }

  private static boolean succeeds(Client client, String sql, int allowedError) throws SQLException {
    try {
      client.run(sql);
      return true;
    } catch (SQLException e) {
      if (e.getErrorCode() != allowedError) {
        throw e;
      }
      return false;
    }
  }

  /** Creates a table, has every client do the work in each round, and gives the check's row. */
  private String race(String table, Work work, String check) throws Exception {
    try (Client main = new Client(cluster);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      main.run("CREATE " + tableType + " " + table);
      List<Future<?>> clients = new ArrayList<>();
      for (int each = 0; each < CLIENTS; each++) {
        int number = each;
        clients.add(
            threads.submit(() -> {
              try (Client client = new Client(cluster)) {
                for (int round = 0; round < ROUNDS; round++) {
                  work.run(client, number, round);
                }
              }
              return number;
            }));
      }
      for (Future<?> client : clients) {
        client.get();
      }
      return main.row(check);
    }
  }
}
