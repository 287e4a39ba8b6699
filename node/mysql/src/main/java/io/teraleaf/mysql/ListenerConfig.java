package io.teraleaf.mysql;

import java.time.Duration;

/**
 * Where a listener binds, and what it allows.
 *
 * @param port 0 picks a free one
 * @param maxPacketBytes the longest command of a client that has logged in
 * @param maxHeldBytes the long commands and the long data of all clients together
 * @param loginTimeout how long a client may take from connecting to being logged in
 */
public record ListenerConfig(
    String host,
    int port,
    int maxConnections,
    int maxPacketBytes,
    long maxHeldBytes,
    Duration loginTimeout) {
  public static final Duration DEFAULT_LOGIN_TIMEOUT = Duration.ofSeconds(10);

  private static final int MAX_CONNECTIONS = 10_000;
  private static final int MAX_UNFINISHED_LOGINS = 1024;
  private static final int MAX_PACKET_BYTES = 64 << 20;

  /** Idle connections so stay within the quarter of the heap that no budget has. */
  private static final long HEAP_BYTES_PER_CONNECTION = 128 << 10;

  /** A command is copied several times, as bytes, as text and as values. */
  private static final long HEAP_BYTES_PER_HELD_BYTE = 8;

  /** With the limits that suit this process's heap. */
  public static ListenerConfig of(String host, int port) {
    long heapBytes = Runtime.getRuntime().maxMemory();
    return new ListenerConfig(
        host,
        port,
        Math.clamp(heapBytes / HEAP_BYTES_PER_CONNECTION, 1, MAX_CONNECTIONS),
        MAX_PACKET_BYTES,
        heapBytes / HEAP_BYTES_PER_HELD_BYTE,
        DEFAULT_LOGIN_TIMEOUT);
  }

  /** Few enough that clients who never log in cannot take the places of all others. */
  int maxUnfinishedLogins() {
    return Math.clamp(maxConnections / 4, 1, MAX_UNFINISHED_LOGINS);
  }
}
