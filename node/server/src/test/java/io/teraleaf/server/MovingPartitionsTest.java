package io.teraleaf.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every kind of statement goes on, with right answers, while primaries and copies move. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MovingPartitionsTest {
  private static final int ACCOUNTS = 40;
  private static final int ROWS_PER_FILE = 3000;

  private interface Turn {
    void take(Statement session, int number) throws SQLException, IOException;
  }

  @TempDir Path folder;
  private volatile boolean moving = true;

  @Test
  void noStatementFailsDuringHandoversDrainsAndRebalances() throws Exception {
    try (TestCluster cluster = TestCluster.withLeaves(folder, 3);
        Connection connection = cluster.connect();
        Statement admin = connection.createStatement();
        ExecutorService threads = Executors.newCachedThreadPool()) {
      createTables(admin);
      List<Future<Integer>> turns =
          Stream.<Turn>of(
                  this::count, this::rename, this::load, this::transfer, this::audit, this::join)
              .map(turn -> threads.submit(() -> repeat(cluster, turn)))
              .toList();
      try {
        move(admin);
      } finally {
        moving = false;
      }
      for (Future<Integer> each : turns) {
        assertThat(each.get()).isPositive();
      }
      assertThat(number(admin, "SELECT SUM(n) FROM counters")).isEqualTo(3L * turns.get(0).get());
      assertThat(
              number(
                  admin, "SELECT MIN(r.version) FROM accounts a JOIN regions r ON r.id = a.region"))
          .isEqualTo((long) turns.get(1).get());
      assertThat(number(admin, "SELECT COUNT(*) FROM events"))
          .isEqualTo((long) ROWS_PER_FILE * turns.get(2).get());
    }
  }

  private static void createTables(Statement admin) throws SQLException {
    admin.execute("CREATE DATABASE d PARTITIONS 6 REPLICAS 2");
    admin.execute("USE d");
    admin.execute(
        "CREATE TABLE accounts (id INT PRIMARY KEY, mirror INT UNIQUE, region INT, balance INT)");
    admin.execute("CREATE REFERENCE TABLE regions (id INT PRIMARY KEY, version INT)");
    admin.execute("CREATE ROWSTORE TABLE counters (id INT PRIMARY KEY, n INT)");
    admin.execute("CREATE TABLE events (id BIGINT PRIMARY KEY)");
    admin.execute("INSERT INTO regions VALUES (0, 0), (1, 0)");
    admin.execute(
        IntStream.range(0, ACCOUNTS)
            .mapToObj(id -> "(%d, %d, %d, 0)".formatted(id, ACCOUNTS - 1 - id, id % 2))
            .collect(Collectors.joining(",", "INSERT INTO accounts VALUES ", "")));
  }

  private static void move(Statement admin) throws SQLException {
    List<String> leaves = new ArrayList<>();
    try (ResultSet rows = admin.executeQuery("SELECT id FROM information_schema.LEAVES")) {
      while (rows.next()) {
        leaves.add("LEAF '" + rows.getString(1) + "'");
      }
    }
    for (int round = 0; round < Integer.getInteger("teraleaf.seeds", 1); round++) {
      for (String leaf : leaves) {
        admin.execute("HAND OVER " + leaf);
        admin.execute("RESUME " + leaf);
      }
      admin.execute("DRAIN " + leaves.get(round % leaves.size()));
      admin.execute("RESUME " + leaves.get(round % leaves.size()));
      admin.execute("REBALANCE PARTITIONS");
    }
  }

  private int repeat(TestCluster cluster, Turn turn) throws SQLException, IOException {
    try (Connection connection = cluster.connect();
        Statement session = connection.createStatement()) {
      session.execute("USE d");
      int taken = 0;
      do {
        turn.take(session, taken++);
      } while (moving);
      return taken;
    }
  }

  private void count(Statement session, int number) throws SQLException {
    session.execute(
        "INSERT INTO counters VALUES (%d, 1), (%d, 2) ON DUPLICATE KEY UPDATE n = n + VALUES(n)"
            .formatted(number % 20, 20 + number % 7));
  }

  private void rename(Statement session, int number) throws SQLException {
    assertThat(session.executeUpdate("UPDATE regions SET version = " + (number + 1))).isEqualTo(2);
  }

  private void load(Statement session, int number) throws SQLException, IOException {
    long first = (long) number * ROWS_PER_FILE;
    Path file = folder.resolve("events.csv");
    Files.write(
        file, LongStream.range(first, first + ROWS_PER_FILE).mapToObj(Long::toString).toList());
    assertThat(session.executeUpdate("LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE events"))
        .isEqualTo(ROWS_PER_FILE);
  }

  private void transfer(Statement session, int number) throws SQLException {
    int from = number % ACCOUNTS;
    session.execute("BEGIN");
    long balance =
        number(session, "SELECT balance FROM accounts WHERE id = " + from + " FOR UPDATE");
    session.execute("UPDATE accounts SET balance = %d WHERE id = %d".formatted(balance - 5, from));
    session.execute(
        "UPDATE accounts SET balance = balance + 5 WHERE mirror = " + number * 7 % ACCOUNTS);
    session.execute("COMMIT");
  }

  private void audit(Statement session, int number) throws SQLException {
    session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    session.execute("BEGIN");
    String below = "SELECT SUM(balance) FROM accounts WHERE id <= " + number % (ACCOUNTS - 1);
    long some = number(session, below);
    assertThat(number(session, "SELECT COUNT(*) FROM events") % ROWS_PER_FILE).isZero();
    assertThat(number(session, below.replace("<=", ">"))).isEqualTo(-some);
    session.execute("COMMIT");
  }

  /** Its rows are streamed, and those of one side travel through the aggregator. */
  private void join(Statement session, int number) throws SQLException {
    String sql =
        "SELECT b.balance, " + (number % 2) + " FROM accounts a JOIN accounts b ON b.id = a.mirror";
    List<Long> balances = new ArrayList<>();
    try (ResultSet rows = session.executeQuery(sql)) {
      while (rows.next()) {
        balances.add(rows.getLong(1));
      }
    }
    assertThat(balances).hasSize(ACCOUNTS);
    assertThat(balances.stream().mapToLong(Long::longValue).sum()).isZero();
  }

  private static long number(Statement session, String sql) throws SQLException {
    try (ResultSet rows = session.executeQuery(sql)) {
      assertThat(rows.next()).isTrue();
      return rows.getLong(1);
    }
  }
}
