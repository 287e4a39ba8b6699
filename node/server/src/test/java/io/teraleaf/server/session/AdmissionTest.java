package io.teraleaf.server.session;

import static io.teraleaf.server.Jdbc.assertFails;
import static io.teraleaf.server.Jdbc.column;
import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.server.TestCluster;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * An aggregator with two leaves and one place for heavy queries. A query that sleeps for each row
 * is heavy for as long as the table says, so a query that starts again can be short.
 */
class AdmissionTest {
  private static final String WAITING = "Waiting in query queue";
  private static final String SLEEPY = "SELECT SUM(n + SLEEP(nap)) FROM t";
  private static final String ENDLESS = "SELECT SUM(SLEEP(1000 + n)) FROM t";

  private static TestCluster cluster;
  private static Connection admin;

  private final List<Client> clients = new ArrayList<>();

  private final class Client {
    final Connection connection = cluster.connect("mariadb", "shop");
    final String id = column(connection, "SELECT CONNECTION_ID()").getFirst();

    Client() throws SQLException {
      clients.add(this);
    }

    /** Gives the first value, the count of changed rows, or the error. */
    Future<String> start(String sql) {
      FutureTask<String> outcome =
          new FutureTask<>(() -> {
            try (Statement statement = connection.createStatement()) {
              return statement.execute(sql)
                  ? SessionFixture.firstCells(statement.getResultSet()).getFirst()
                  : statement.getUpdateCount() + " rows";
            } catch (SQLException e) {
              return e.getErrorCode() + " " + e.getMessage();
            }
          });
      Thread.ofPlatform().daemon().start(outcome);
      return outcome;
    }

    Future<String> queue(String sql) {
      Future<String> outcome = start(sql);
      String state = "SELECT state FROM information_schema.processlist WHERE id = " + id;
      until(() -> column(admin, state).equals(List.of(WAITING)));
      return outcome;
    }

    void killQuery() throws SQLException {
      execute(admin, "KILL QUERY " + id);
    }
  }

  @BeforeAll
  static void startCluster(@TempDir Path folder) throws SQLException {
    cluster = TestCluster.withLeaves(folder, 2);
    admin = cluster.connect();
    execute(admin, "CREATE DATABASE shop");
    admin.setCatalog("shop");
    execute(admin, "CREATE TABLE t (n INT PRIMARY KEY, nap INT, other INT)");
    execute(admin, "INSERT INTO t VALUES (1, 0, 2), (2, 0, 3), (3, 0, 4), (4, 0, 1)");
  }

  @AfterAll
  static void stopCluster() throws SQLException {
    try (var _ = cluster) {
      admin.close();
    }
  }

  @BeforeEach
  void allowOneHeavyQuery() throws SQLException {
    execute(
        admin, "SET GLOBAL heavy_query_time = 0, max_heavy_queries = 1, max_queued_queries = 3");
    setNaps(1000);
  }

  @AfterEach
  void nothingIsLeftBehind() throws SQLException {
    for (Client client : clients) {
      client.connection.abort(Runnable::run);
    }
    until(() -> metric("connections") == 1);
    assertThat(metric("heavy_queries")).isZero();
    assertThat(metric("query_queue_length")).isZero();
  }

  private static void until(Callable<Boolean> condition) {
    await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1)).until(condition);
  }

  private static double metric(String name) {
    return cluster.aggregator().metrics().getSampleValue("teraleaf_" + name);
  }

  private static void setNaps(int seconds) throws SQLException {
    execute(admin, "UPDATE t SET nap = " + seconds + " WHERE n IN (1, 2, 3, 4)");
  }

  private Client takeThePlace() throws SQLException {
    Client holder = new Client();
    var _ = holder.start(ENDLESS);
    until(() -> metric("heavy_queries") == 1);
    return holder;
  }

  @Test
  void excessQueuesInOrderAndThenIsRefused() throws Exception {
    Client holder = takeThePlace();
    Future<String> first = new Client().queue(SLEEPY);
    Client second = new Client();
    Future<String> endless = second.queue(ENDLESS);
    Future<String> third = new Client().queue(SLEEPY);
    assertThat(new Client().start(SLEEPY).get()).startsWith("9030 ").contains("max_queued_queries");

    setNaps(0);
    holder.killQuery();
    assertThat(first.get()).isEqualTo("10");
    until(() -> metric("query_queue_length") == 1);
    assertThat(third).isNotDone();

    execute(admin, "SET GLOBAL max_heavy_queries = 2");
    assertThat(third.get()).isEqualTo("10");
    second.killQuery();
    assertThat(endless.get()).startsWith("1317 ");
  }

  @Test
  void aWaitEndsWithAKillATimeLimitOrItsClient() throws Exception {
    takeThePlace();
    Client client = new Client();
    Future<String> killed = client.queue(SLEEPY);
    client.killQuery();
    assertThat(killed.get()).startsWith("1317 ");

    assertThat(
            client.start(SLEEPY.replace("SELECT", "SELECT /*+ MAX_EXECUTION_TIME(200) */")).get())
        .startsWith("3024 ");

    execute(client.connection, "SET query_queue_timeout = 0");
    assertThat(client.start(SLEEPY).get()).startsWith("9031 ").contains("query_queue_timeout");

    Client leaving = new Client();
    var _ = leaving.queue(SLEEPY);
    execute(admin, "KILL " + leaving.id);
    until(() -> metric("query_queue_length") == 0);
  }

  @Test
  void aQueuedJoinHoldsNothingOnAnyNode() throws Exception {

    Client holder = new Client();
    // This one's rows have reached the aggregator by the time that it sleeps.
    var _ = holder.start("SELECT SLEEP(1000 + COUNT(*)) FROM t");
    until(() -> metric("heavy_queries") == 1);
    Future<String> join =
        new Client()
            .queue(
                "SELECT SUM(a.n * b.n + SLEEP(a.nap)) FROM t a JOIN t b ON a.other = b.other + 1");
    for (String leaf : List.of("leaf-0", "leaf-1")) {
      until(() -> cluster.node(leaf).metrics().getSampleValue("teraleaf_fragments_running") == 0);
    }

    setNaps(0);
    holder.killQuery();
    assertThat(join.get()).isEqualTo("12");
  }

  @Test
  void aQueuedWriteHappensOnceAndItsTransactionGoesOn() throws Exception {
    Client holder = takeThePlace();
    Client writer = new Client();
    execute(writer.connection, "BEGIN");
    execute(writer.connection, "INSERT INTO t VALUES (5, 0, 0)");
    Future<String> copy = writer.queue("INSERT INTO t SELECT SUM(n + SLEEP(nap)), 0, 0 FROM t");

    setNaps(0);
    holder.killQuery();
    assertThat(copy.get()).isEqualTo("1 rows");
    assertThat(column(writer.connection, "SELECT n FROM t WHERE n IN (5, 10, 15, 30) ORDER BY n"))
        .containsExactly("5", "15");
  }

  @Test
  void lookupsAndWaitsForLocksAreNotStopped() throws Exception {
    takeThePlace();
    execute(admin, "SET GLOBAL max_queued_queries = 0");
    Client locker = new Client();
    execute(locker.connection, "BEGIN");
    execute(locker.connection, "SELECT n FROM t WHERE n = 1 FOR UPDATE");
    Future<String> blocked = new Client().start("SELECT n FROM t WHERE other = 2 FOR UPDATE");
    assertThat(new Client().start("SELECT n + SLEEP(0.2) FROM t WHERE n = 2").get()).isEqualTo("2");
    execute(locker.connection, "ROLLBACK");
    assertThat(blocked.get()).isEqualTo("1");
  }

  @Test
  void aClientThatDoesNotReadKeepsNoPlace() throws Exception {
    Client holder = takeThePlace();
    Client slow = new Client();
    Statement statement = slow.connection.createStatement();
    statement.setFetchSize(1);
    FutureTask<ResultSet> unread =
        new FutureTask<>(() ->
            statement.executeQuery(
                "SELECT REPEAT('x', 1000000 + a.n + s.total) FROM t a, t b, t c,"
                    + " (SELECT SUM(SLEEP(nap)) AS total FROM t) s"));
    Thread.ofPlatform().daemon().start(unread);
    until(() -> metric("query_queue_length") == 1);
    Future<String> next = new Client().queue(SLEEPY);

    setNaps(0);
    holder.killQuery();
    assertThat(next.get()).isEqualTo("10");
    assertThat(unread.get().next()).isTrue();
    assertThat(
            column(
                admin, "SELECT command FROM information_schema.processlist WHERE id = " + slow.id))
        .containsExactly("Query");
  }

  @Test
  void theLimitsAreGlobal() {
    assertFails(1229, () -> execute(admin, "SET max_heavy_queries = 100"));
    assertFails(1229, () -> execute(admin, "SET heavy_query_time = 100"));
    assertFails(1232, () -> execute(admin, "SET GLOBAL max_queued_queries = 'many'"));
  }
}
