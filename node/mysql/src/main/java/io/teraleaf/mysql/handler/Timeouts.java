package io.teraleaf.mysql.handler;

import java.time.Duration;

/**
 * How long a client may keep the server waiting before it is disconnected.
 *
 * @param idle for its next command
 * @param read for more of a command or file
 * @param write to take more of a reply
 */
public record Timeouts(Duration idle, Duration read, Duration write) {
  public static final Timeouts DEFAULT =
      new Timeouts(Duration.ofHours(8), Duration.ofMinutes(10), Duration.ofMinutes(10));

  /** With an idle time of no more than this. */
  public Timeouts idleAtMost(Duration limit) {
    return limit.compareTo(idle) < 0 ? new Timeouts(limit, read, write) : this;
  }
}
