package io.teraleaf.server;

import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CREATE INDEX and DROP INDEX beside writers, open transactions and KILL. */
class OnlineIndexTest {
  private static final int DUPLICATE = 1062;
  private static final int ROWS = 3000;

  @TempDir Path folder;
  private TestCluster cluster;
  private Connection main;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @BeforeEach
  void start() throws SQLException {
    cluster = TestCluster.withLeaves(folder, 2);
    main = cluster.connect();
    execute(main, "CREATE DATABASE test PARTITIONS 3");
    execute(main, "USE test");
  }

  @AfterEach
  void stop() throws SQLException {
    main.close();
    cluster.close();
    threads.close();
  }

  private Connection connect() throws SQLException {
    return cluster.connect("mysql", "test");
  }

  /** The error's code, or zero. */
  private static int attempt(Connection connection, String sql) {
    try {
      execute(connection, sql);
      return 0;
    } catch (SQLException e) {
      return e.getErrorCode();
    }
  }

  private static long number(Connection connection, String sql) throws SQLException {
    return Long.parseLong(Jdbc.value(connection, sql));
  }

  private long indexes() throws SQLException {
    return number(
        main,
        "SELECT COUNT(*) FROM information_schema.statistics WHERE table_schema = 'test' AND index_name = 'code'");
  }

  /** Row {@code n} has code {@code n}. */
  private void createTable(String type, String shardKey, int rows) throws SQLException {
    execute(
        main,
        "CREATE %s TABLE t (id INT PRIMARY KEY, code INT, hits INT, SHARD KEY (%s))"
            .formatted(type, shardKey));
    execute(
        main,
        IntStream.range(0, rows)
            .mapToObj(id -> "(%d, %d, 0)".formatted(id, id))
            .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")));
    execute(main, "OPTIMIZE TABLE t FLUSH");
  }

  /** Each of the writers has rows of its own, and gives them codes that nobody else does. */
  private int writeOwnRows(int writer, int writers, AtomicBoolean stop, AtomicInteger commits)
      throws SQLException {
    Random random = new Random(writer);
    try (Connection connection = connect()) {
      connection.setAutoCommit(false);
      while (!stop.get()) {
        int id = random.nextInt(ROWS / writers) * writers + writer;
        int code = id + ROWS * random.nextInt(2);
        execute(
            connection,
            switch (random.nextInt(4)) {
              case 0 -> "DELETE FROM t WHERE id = " + id;
              case 1 -> "UPDATE t SET hits = hits + 1 WHERE id = " + id;
              case 2 ->
                  "UPDATE t SET code = %s WHERE id = %d"
                      .formatted(random.nextInt(4) == 0 ? "NULL" : code, id);
              default -> "REPLACE INTO t VALUES (%d, %d, 0)".formatted(id, code);
            });
        if (random.nextInt(5) == 0) {
          connection.rollback();
        } else {
          connection.commit();
          commits.incrementAndGet();
        }
      }
    }
    return writer;
  }

  /** Tries a new row for every code: just the free ones must get in. */
  private void assertExactlyTheCodesInUseAreRefused() throws SQLException {
    long used = number(main, "SELECT COUNT(code) FROM t");
    assertThat(number(main, "SELECT COUNT(DISTINCT code) FROM t")).isEqualTo(used);
    execute(main, "BEGIN");
    execute(
        main,
        IntStream.range(0, 2 * ROWS)
            .mapToObj(code -> "(%d, %d, 0)".formatted(-1 - code, code))
            .collect(Collectors.joining(",", "INSERT IGNORE INTO t VALUES ", "")));
    assertThat(number(main, "SELECT COUNT(code) FROM t")).isEqualTo(2 * ROWS);
    execute(main, "ROLLBACK");
    execute(main, "BEGIN");
    // This fails unless the key table has an entry for every row.
    execute(main, "DELETE FROM t");
    execute(main, "ROLLBACK");
  }

  @ParameterizedTest
  @CsvSource({"'',id", "ROWSTORE,id", "'',code"})
  void aUniqueKeyComesAndGoesWithoutFailingAnyWriter(String type, String shardKey)
      throws Exception {
    createTable(type, shardKey, ROWS);
    AtomicBoolean stop = new AtomicBoolean();
    AtomicInteger commits = new AtomicInteger();
    List<Future<Integer>> writers =
        IntStream.range(0, 3)
            .mapToObj(writer -> threads.submit(() -> writeOwnRows(writer, 3, stop, commits)))
            .toList();
    try {
      for (String change :
          List.of(
              "CREATE UNIQUE INDEX code ON t (code)",
              "DROP INDEX code ON t",
              "CREATE UNIQUE INDEX code ON t (code) USING HASH")) {
        int before = commits.get();
        await()
            .until(() -> commits.get() > before + 20 || writers.stream().anyMatch(Future::isDone));
        execute(main, change);
      }
    } finally {
      stop.set(true);
    }
    for (Future<Integer> writer : writers) {
      writer.get();
    }
    assertExactlyTheCodesInUseAreRefused();
  }

  @ParameterizedTest
  @ValueSource(strings = {"id", "code"})
  void ofANewKeyAndARacingDuplicateOnlyOneSucceeds(String shardKey) throws Exception {
    createTable("", shardKey, 300);
    Random random = new Random(1);
    try (Connection other = connect()) {
      for (int round = 0; round < 12; round++) {
        int delay = random.nextInt(60);
        String insert = "INSERT INTO t VALUES (-1, %d, 0)".formatted(random.nextInt(300));
        Future<Integer> inserted =
            threads.submit(() -> {
              for (int i = 0; i < delay; i++) {
                number(other, "SELECT COUNT(*) FROM t");
              }
              return attempt(other, insert);
            });
        int created = attempt(main, "CREATE UNIQUE INDEX code ON t (code)");

        assertThat(List.of(created, inserted.get())).containsExactlyInAnyOrder(0, DUPLICATE);
        execute(main, created == 0 ? "DROP INDEX code ON t" : "DELETE FROM t WHERE id = -1");
        await().until(() -> indexes() == 0);
      }
    }
  }

  @Test
  void anOpenWriterIsAwaitedUpToTheLockWaitTimeout() throws Exception {
    createTable("", "id", 10);
    try (Connection writer = connect();
        Connection builder = connect()) {
      execute(writer, "BEGIN");
      execute(writer, "INSERT INTO t VALUES (10, 3, 0)");
      execute(main, "SET innodb_lock_wait_timeout = 1");
      assertThat(attempt(main, "CREATE UNIQUE INDEX code ON t (code)")).isEqualTo(1205);
      assertThat(indexes()).isZero();

      Future<Integer> created =
          threads.submit(() -> attempt(builder, "CREATE UNIQUE INDEX code ON t (code)"));
      await().until(() -> indexes() == 1);
      execute(writer, "COMMIT");
      assertThat(created.get()).isEqualTo(DUPLICATE);
      assertThat(indexes()).isZero();
    }
  }

  @Test
  void killEndsABackfillThatWaitsForARow() throws Exception {
    createTable("", "id", 200);
    try (Connection holder = connect();
        Connection builder = connect()) {
      long id = number(builder, "SELECT CONNECTION_ID()");
      Future<Integer> created = stallBackfill(holder, builder);
      execute(main, "KILL QUERY " + id);

      assertThat(created.get()).isEqualTo(1317);
      execute(holder, "COMMIT");
      await().until(() -> indexes() == 0);
      execute(main, "INSERT INTO t VALUES (-1, 5, 0)");
    }
  }

  @Test
  void aKeyThatMayYetFailReplacesAndSkipsNoRow() throws Exception {
    createTable("", "id", 200);
    try (Connection holder = connect();
        Connection builder = connect()) {
      long id = number(builder, "SELECT CONNECTION_ID()");
      Future<Integer> created = stallBackfill(holder, builder);
      List<Integer> errors =
          Stream.of(
                  "REPLACE INTO t VALUES (-1, 5, 0)",
                  "INSERT IGNORE INTO t VALUES (-2, 6, 0)",
                  "INSERT INTO t VALUES (-3, 7, 0) ON DUPLICATE KEY UPDATE hits = 100",
                  "UPDATE IGNORE t SET code = 8 WHERE id = 9",
                  "REPLACE INTO t VALUES (10, 10, 1)",
                  "INSERT INTO t VALUES (11, 12, 0) ON DUPLICATE KEY UPDATE hits = 2")
              .map(sql -> attempt(main, sql))
              .toList();
      execute(main, "KILL QUERY " + id);

      assertThat(created.get()).isEqualTo(1317);
      assertThat(errors).containsExactly(DUPLICATE, DUPLICATE, DUPLICATE, DUPLICATE, 0, 0);
      assertThat(number(main, "SELECT COUNT(*) FROM t WHERE id = code")).isEqualTo(200);
      assertThat(number(main, "SELECT SUM(hits) FROM t")).isEqualTo(3);
    }
  }

  @Test
  void aKeyThatIsWaitingToBeDroppedStillReplacesRowsAndOutlivesTruncate() throws Exception {
    createTable("", "id", 10);
    execute(main, "CREATE UNIQUE INDEX code ON t (code)");
    try (Connection writer = connect();
        Connection dropper = connect()) {
      execute(writer, "BEGIN");
      execute(writer, "INSERT INTO t VALUES (10, 10, 0)");
      Future<Integer> dropped = threads.submit(() -> attempt(dropper, "DROP INDEX code ON t"));
      await().until(() -> unfinishedIndexes() == 1);
      execute(main, "REPLACE INTO t VALUES (-1, 5, 0)");
      assertThat(number(main, "SELECT SUM(id) FROM t WHERE code = 5")).isEqualTo(-1);
      execute(main, "TRUNCATE t");
      execute(writer, "ROLLBACK");
      assertThat(dropped.get()).isEqualTo(1412);
    }
    assertThat(attempt(main, "INSERT INTO t VALUES (1, 1, 0), (2, 1, 0)")).isEqualTo(DUPLICATE);
  }

  @Test
  void aDropThatIsKilledLeavesTheKeyWhole() throws Exception {
    createTable("", "id", 10);
    execute(main, "CREATE UNIQUE INDEX code ON t (code)");
    try (Connection writer = connect();
        Connection dropper = connect()) {
      long id = number(dropper, "SELECT CONNECTION_ID()");
      execute(writer, "BEGIN");
      execute(writer, "INSERT INTO t VALUES (10, 10, 0)");
      Future<Integer> dropped = threads.submit(() -> attempt(dropper, "DROP INDEX code ON t"));
      await().until(() -> unfinishedIndexes() == 1);
      execute(main, "INSERT INTO t VALUES (11, 11, 0)");
      execute(main, "KILL QUERY " + id);
      assertThat(dropped.get()).isEqualTo(1317);
      execute(writer, "COMMIT");
    }
    assertThat(unfinishedIndexes()).isZero();
    assertExactlyTheCodesInUseAreRefused();
  }

  /**
   * The build waits for older transactions three times before it fills the key table. Another takes
   * over at each of those, so that the last one has a row locked and is not waited for.
   */
  private Future<Integer> stallBackfill(Connection holder, Connection builder) throws SQLException {
    int first = tableVersion();
    try (Connection other = connect()) {
      List<Connection> relay = List.of(other, holder, other, holder);
      lockRow(relay.getFirst(), 70);
      Future<Integer> created =
          threads.submit(() -> attempt(builder, "CREATE UNIQUE INDEX code ON t (code)"));
      for (int step = 1; step < relay.size(); step++) {
        int version = first + step;
        await().until(() -> tableVersion() == version);
        lockRow(relay.get(step), 70 + step);
        execute(relay.get(step - 1), "COMMIT");
      }
      await()
          .until(() ->
              cluster.aggregator().metrics().getSampleValue("teraleaf_lock_timeouts_total") > 0);
      return created;
    }
  }

  private void lockRow(Connection connection, int id) throws SQLException {
    execute(connection, "BEGIN");
    execute(connection, "SELECT * FROM t WHERE id = " + id + " FOR UPDATE");
  }

  private int tableVersion() {
    return cluster.aggregator().catalog().requireTable("test", "t").version();
  }

  private long unfinishedIndexes() throws SQLException {
    return number(main, "SELECT COUNT(*) FROM information_schema.statistics WHERE comment <> ''");
  }
}
