package io.teraleaf.cluster.admin;

import java.time.Duration;

/**
 * What is left of an operation. Any progress makes it unequal to what it was.
 *
 * @param reason completes the sentence "The statement cannot finish:"
 * @param steps how many copies and primaries are yet to move
 * @param logged grows while copies catch up from the log
 */
record Remainder(Outlook outlook, String reason, int steps, long logged) {
  /** The most hopeful first, with how long a statement waits for progress. */
  enum Outlook {
    /** A copy is being made from files, of which nothing shows until it is done. */
    COPYING(Duration.ofMinutes(30)),
    UNDER_WAY(Duration.ofSeconds(60)),
    /** It needs a node or a copy that is away. The wait covers a failover. */
    HELD_UP(Duration.ofSeconds(5)),
    /** It needs a person. */
    BLOCKED(Duration.ZERO);

    private final Duration patience;

    Outlook(Duration patience) {
      this.patience = patience;
    }

    Duration patience() {
      return patience;
    }
  }

  Remainder(Outlook outlook, String reason) {
    this(outlook, reason, 1, 0);
  }

  /** An operation goes on while any part of it does. */
  Remainder plus(Remainder other) {
    Remainder best = other.outlook.compareTo(outlook) < 0 ? other : this;
    return new Remainder(best.outlook, best.reason, steps + other.steps, logged + other.logged);
  }
}
