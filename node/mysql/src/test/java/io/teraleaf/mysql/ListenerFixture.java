package io.teraleaf.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a listener of its own on a free loopback port. */
abstract class ListenerFixture {
  static final String HOST = "127.0.0.1";

  final FakeBackend backend = new FakeBackend();
  MySqlListener listener;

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
    return MySqlListener.start(config, backend);
  }

  void restartWith(int maxConnections, int maxPacketBytes, Duration loginTimeout) {
    restartWith(maxConnections, maxPacketBytes, Long.MAX_VALUE, loginTimeout);
  }

  void restartWith(
      int maxConnections, int maxPacketBytes, long maxHeldBytes, Duration loginTimeout) {
    listener.close();
    listener =
        start(
            new ListenerConfig(
                HOST, 0, maxConnections, maxPacketBytes, maxHeldBytes, loginTimeout));
  }
}
