package io.teraleaf.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.mysql.handler.Completion;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class DrainTest extends ListenerFixture {
  private Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://%s:%d/".formatted(HOST, listener.port()), "root", FakeBackend.PASSWORD);
  }

  private static FutureTask<Integer> inBackground(Connection connection, String sql) {
    FutureTask<Integer> task =
        new FutureTask<>(() -> connection.createStatement().executeUpdate(sql));
    Thread.ofPlatform().start(task);
    return task;
  }

  @Test
  void idleClientsGoAtOnceAndTheOthersWhenTheirWorkIsDone() throws Exception {
    try (Connection idle = connect();
        Connection running = connect();
        Connection inTransaction = connect()) {
      inTransaction.createStatement().execute("begin");
      FutureTask<Integer> slow = inBackground(running, "slow");
      backend.blocked.await();

      Thread draining = Thread.ofPlatform().start(() -> listener.drain(Duration.ofHours(1)));
      await().until(() -> listener.openConnections() == 2);
      assertThat(idle.isValid(5)).isFalse();

      backend.slowOutcome.complete(new Completion(7, ""));
      assertThat(slow.get()).isEqualTo(7);
      await().until(() -> listener.openConnections() == 1);

      assertThat(inTransaction.createStatement().executeUpdate("length")).isEqualTo(6);
      inTransaction.createStatement().execute("commit");
      draining.join();
      assertThat(listener.openConnections()).isZero();
    }
  }

  @Test
  void aStatementThatOutlastsTheLimitIsLeftForClosing() throws Exception {
    try (Connection connection = connect()) {
      FutureTask<Integer> endless = inBackground(connection, "block");
      backend.blocked.await();
      listener.drain(Duration.ofMillis(20));
      assertThat(endless).isNotDone();
      listener.close();
      await().until(endless::isDone);
      assertThat(connection.isValid(5)).isFalse();
    }
  }
}
