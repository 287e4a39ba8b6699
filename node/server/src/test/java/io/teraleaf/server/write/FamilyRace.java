package io.teraleaf.server.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.server.TestCluster;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;

/**
 * Random writes to parents and their children from several connections, at both isolation levels.
 * After each transaction, its client looks for orphans in a new snapshot.
 */
final class FamilyRace {
  private static final int CLIENTS = 4;
  private static final int KEYS = 4;

  private static final Set<Integer> BROKEN_CONSTRAINTS = Set.of(1062, 1451, 1452);
  private static final Set<Integer> DEADLOCKS_AND_OUTAGES = Set.of(1213, 1020, 1180, 1402, 1429);

  /** Each question mark is a key. */
  private static final List<String> WRITES =
      List.of(
          "INSERT IGNORE INTO mother VALUES (?, ?, 0), (?, ?, 0), (?, ?, 0)",
          "INSERT INTO mother VALUES (?, ?, 0) ON DUPLICATE KEY UPDATE n = n + 1",
          "REPLACE INTO mother VALUES (?, ?, 0)",
          "INSERT IGNORE INTO mother VALUES (0, 1, 0), (1, 2, 0), (2, 3, 0), (3, 0, 0)",
          "DELETE FROM mother WHERE id = ?",
          "DELETE FROM mother WHERE id <> ?",
          "DELETE FROM mother WHERE code NOT IN (SELECT code FROM guest)",
          "UPDATE mother SET id = ? WHERE id = ?",
          "UPDATE mother SET code = ? WHERE id = ?",
          "INSERT INTO child VALUES (?, ?, NULL)",
          "INSERT IGNORE INTO child VALUES (?, ?, ?), (?, ?, NULL)",
          "UPDATE child SET id = ? WHERE id = ?",
          "UPDATE child SET mother = ? WHERE id = ?",
          "DELETE FROM child WHERE id = ?",
          "INSERT INTO guest VALUES (?, 0)",
          "INSERT INTO guest SELECT code, 0 FROM mother WHERE id <> ?",
          "UPDATE guest SET n = n + 1",
          "DELETE FROM guest",
          "DELETE FROM guest WHERE code <> ?",
          "SAVEPOINT s",
          "ROLLBACK TO s");

  private static final String ORPHANS =
      """
      SELECT 'mother', mother FROM child WHERE mother NOT IN (SELECT id FROM mother)
      UNION ALL SELECT 'elder', elder FROM child
        WHERE elder IS NOT NULL AND elder NOT IN (SELECT id FROM child)
      UNION ALL SELECT 'code', code FROM guest WHERE code NOT IN (SELECT code FROM mother)\
      """;

  private final TestCluster cluster;
  private final long seed;
  private final LongAdder refusals = new LongAdder();
  private final LongAdder changedRows = new LongAdder();

  FamilyRace(TestCluster cluster, long seed) {
    this.cluster = cluster;
    this.seed = seed;
  }

  /** {@code crash} runs once, half way, among the writes. */
  void run(String tableType, int rounds, Runnable crash) throws Exception {
    try (Client main = new Client(cluster);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (String table :
          List.of(
              "mother (id INT PRIMARY KEY, code INT NOT NULL UNIQUE, n INT)",
              """
              child (id INT PRIMARY KEY,
                mother INT NOT NULL REFERENCES mother (id) ON DELETE CASCADE ON UPDATE CASCADE,
                elder INT REFERENCES child (id) ON DELETE SET NULL)\
              """,
              "guest (code INT NOT NULL REFERENCES mother (code), n INT)")) {
        main.run("CREATE " + tableType + " " + table);
      }
      List<Future<?>> clients = new ArrayList<>();
      for (int each = 0; each < CLIENTS; each++) {
        int number = each;
        clients.add(threads.submit(() -> write(number, rounds, number == 0 ? crash : () -> {})));
      }
      for (Future<?> client : clients) {
        client.get();
      }
      assertThat(main.rows(ORPHANS)).as("orphans of seed " + seed).isEmpty();
      assertThat(changedRows.sum()).isGreaterThan(rounds);
      assertThat(refusals.sum()).isPositive();
    }
  }

  private int write(int number, int rounds, Runnable halfWay) throws SQLException {
    Random random = new Random(seed * CLIENTS + number);
    try (Client client = new Client(cluster)) {
      client.run(
          "SET SESSION TRANSACTION ISOLATION LEVEL "
              + (number % 2 == 0 ? "READ COMMITTED" : "REPEATABLE READ"));
      for (int round = 0; round < rounds; round++) {
        if (round == rounds / 2) {
          halfWay.run();
        }
        try {
          transact(client, random);
          assertThat(client.rows(ORPHANS)).as("orphans of seed " + seed).isEmpty();
        } catch (SQLException e) {
          if (!DEADLOCKS_AND_OUTAGES.contains(e.getErrorCode())) {
            throw e;
          }
          client.run("ROLLBACK");
        }
      }
    }
    return number;
  }

  private void transact(Client client, Random random) throws SQLException {
    client.run("BEGIN");
    client.run("SAVEPOINT s");
    for (int left = 1 + random.nextInt(3); left > 0; left--) {
      String write =
          Pattern.compile("\\?")
              .matcher(WRITES.get(random.nextInt(WRITES.size())))
              .replaceAll(_ -> String.valueOf(random.nextInt(KEYS)));
      try {
        changedRows.add(client.run(write).rows());
      } catch (SQLException e) {
        if (!BROKEN_CONSTRAINTS.contains(e.getErrorCode())) {
          throw e;
        }
        refusals.increment();
      }
    }
    client.run(random.nextInt(5) == 0 ? "ROLLBACK" : "COMMIT");
  }
}
