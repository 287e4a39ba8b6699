package io.teraleaf.mysql;

import java.time.Duration;

/**
 * Where a listener binds, and what it allows.
 *
 * @param port 0 picks a free one
 * @param maxPacketBytes the longest command of a client that has logged in
 * @param loginTimeout how long a client may take from connecting to being logged in
 */
public record ListenerConfig(
    String host, int port, int maxConnections, int maxPacketBytes, Duration loginTimeout) {
  public static final int DEFAULT_MAX_CONNECTIONS = 10_000;
  public static final int DEFAULT_MAX_PACKET_BYTES = 64 << 20;
  public static final Duration DEFAULT_LOGIN_TIMEOUT = Duration.ofSeconds(10);

  public static ListenerConfig of(String host, int port) {
    return new ListenerConfig(
        host, port, DEFAULT_MAX_CONNECTIONS, DEFAULT_MAX_PACKET_BYTES, DEFAULT_LOGIN_TIMEOUT);
  }
}
