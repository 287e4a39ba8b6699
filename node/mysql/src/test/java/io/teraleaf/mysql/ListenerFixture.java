package io.teraleaf.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Vertx;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a listener of its own on a free loopback port. */
abstract class ListenerFixture {
  static final String HOST = "127.0.0.1";
  private static Vertx vertx;

  final FakeBackend backend = new FakeBackend();
  MySqlListener listener;

  @BeforeAll
  static void startVertx() {
    vertx = Vertx.vertx();
  }

  @AfterAll
  static void stopVertx() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }

  @BeforeEach
  void startListener() {
    listener = start(ListenerConfig.of(HOST, 0));
  }

  @AfterEach
  void noSessionOutlivesTheListener() {
    listener.close();
    assertThat(backend.openSessions).hasValue(0);
    assertThat(backend.openStatements).hasValue(0);
  }

  MySqlListener start(ListenerConfig config) {
    return MySqlListener.start(vertx, config, backend);
  }

  void restartWith(int maxConnections, int maxPacketBytes, Duration loginTimeout) {
    listener.close();
    listener = start(new ListenerConfig(HOST, 0, maxConnections, maxPacketBytes, loginTimeout));
  }
}
