package io.teraleaf.server.session;

import static io.teraleaf.server.Jdbc.assertFails;
import static io.teraleaf.server.Jdbc.column;
import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.mysql.cj.jdbc.JdbcConnection;
import io.teraleaf.server.TestCluster;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The process list, and the ways in which a statement or a session is ended from outside. */
class KillTest extends SessionFixture {
  private static final String SLEEP = "INSERT INTO t (n) SELECT SLEEP(1000)";
  private static final String BLOCKED = "UPDATE t SET n = n + 10 WHERE n = 1";

  private static String idOf(Connection connection) throws SQLException {
    return column(connection, "SELECT CONNECTION_ID()").getFirst();
  }

  /** Starts a statement on the second connection; gives its error, or 0. */
  private Future<Integer> start(String sql, String state) throws SQLException {
    String id = idOf(second);
    FutureTask<Integer> outcome =
        new FutureTask<>(() -> {
          try {
            execute(second, sql);
            return 0;
          } catch (SQLException e) {
            return e.getErrorCode();
          }
        });
    Thread.startVirtualThread(outcome);
    await().until(() -> listed("SHOW PROCESSLIST", id, "State").equals(List.of(state)));
    return outcome;
  }

  private List<String> listed(String sql, String id, String... columns) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = first.createStatement()) {
      ResultSet rows = statement.executeQuery(sql);
      while (rows.next()) {
        if (rows.getString("Id").equals(id)) {
          for (String column : columns) {
            values.add(rows.getString(column));
          }
        }
      }
    }
    return values;
  }

  /** The second connection holds the row 2, and waits for the row 1, which the first holds. */
  private Future<Integer> waitForALock() throws SQLException {
    execute(first, "INSERT INTO t (n) VALUES (1), (2)");
    execute(first, "BEGIN");
    execute(first, "SELECT n FROM t WHERE n = 1 FOR UPDATE");
    execute(second, "BEGIN");
    execute(second, "UPDATE t SET n = 3 WHERE n = 2");
    return start(BLOCKED, "Waiting for row lock");
  }

  private void assertSecondRolledBack() throws SQLException {
    await().until(() -> metric("teraleaf_connections") == 1);
    assertThat(column(first, "SELECT n FROM t ORDER BY n FOR UPDATE NOWAIT"))
        .containsExactly("1", "2");
  }

  @Test
  void theListShowsWhatEachConnectionDoes() throws Exception {
    String id = idOf(second);
    assertThat(listed("SHOW PROCESSLIST", id, "User", "db", "Command", "State", "Info"))
        .containsExactly("root", "shop", "Sleep", "", null);

    String sql = SLEEP + " -- " + "🍃".repeat(100);
    Future<Integer> outcome = start(sql, "executing");
    assertThat(listed("SHOW FULL PROCESSLIST", id, "Command", "Info"))
        .containsExactly("Query", sql);
    assertThat(listed("SHOW PROCESSLIST", id, "Info"))
        .containsExactly(sql.substring(0, sql.offsetByCodePoints(0, 100)));

    execute(first, "KILL QUERY " + id);
    assertThat(outcome.get()).isEqualTo(1317);
    assertThat(numbers(second)).isEmpty();
  }

  @Test
  void killQueryEndsAJoinThatGivesNoRow() throws Exception {
    execute(
        first,
        IntStream.range(0, 500)
            .mapToObj(n -> "(" + n + ")")
            .collect(Collectors.joining(",", "INSERT INTO t (n) VALUES ", "")));
    String id = idOf(second);
    String endless =
        "SELECT a.n FROM t a, t b, t c, t d, t e WHERE a.n + b.n + c.n + d.n + e.n < 0";
    for (String sql :
        List.of(endless, "SELECT 1 FROM t JOIN (" + endless + " LIMIT 1) s USING (n)")) {
      Future<Integer> outcome = start(sql, "executing");
      execute(first, "KILL QUERY " + id);
      assertThat(outcome.get()).isEqualTo(1317);
    }
  }

  @Test
  void killQueryEndsALockWaitAndKeepsTheTransaction() throws Exception {
    String id = idOf(second);
    Future<Integer> outcome = waitForALock();
    execute(first, "KILL QUERY " + id);
    assertThat(outcome.get()).isEqualTo(1317);

    // A kill that finds no statement must not reach the next one.
    execute(first, "KILL QUERY " + id);
    execute(second, "COMMIT");
    assertThat(numbers(first)).containsExactly("1", "3");

    assertFails(1317, () -> execute(first, "KILL QUERY CONNECTION_ID()"));
    assertFails(1094, () -> execute(first, "KILL 12345"));
    assertFails(1094, () -> execute(first, "KILL QUERY NULL"));
  }

  @Test
  void killEndsALockWaitAndRollsBack() throws Exception {
    String id = idOf(second);
    Future<Integer> outcome = waitForALock();
    execute(first, "KILL " + id);
    outcome.get();
    assertThat(second.isValid(5)).isFalse();
    assertSecondRolledBack();
    assertThat(listed("SHOW PROCESSLIST", id, "Id")).isEmpty();
  }

  @Test
  void aClientLostInALockWaitRollsBack() throws Exception {
    // Unlike abort, a timeout makes both drivers close the socket and send no KILL.
    second.setNetworkTimeout(Runnable::run, 1500);
    waitForALock().get();
    assertSecondRolledBack();
  }

  @Test
  void aResetRollsBack() throws SQLException {
    second.close();
    second = cluster.connect("mysql", "shop");
    JdbcConnection connection = second.unwrap(JdbcConnection.class);
    execute(second, "BEGIN");
    execute(second, "INSERT INTO t (n) VALUES (1)");
    connection.resetServerState();
    execute(second, "BEGIN");
    execute(second, "INSERT INTO t (n) VALUES (2)");
    connection.changeUser("root", TestCluster.ROOT_PASSWORD);
    execute(second, "COMMIT");
    assertThat(numbers(second)).isEmpty();
    assertThat(column(first, "SHOW PROCESSLIST")).hasSize(2);

    execute(first, "DROP DATABASE shop");
    connection.resetServerState();
    assertThat(column(second, "SELECT DATABASE()")).containsOnlyNulls();
  }
}
