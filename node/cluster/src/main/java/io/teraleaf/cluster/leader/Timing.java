package io.teraleaf.cluster.leader;

import java.time.Duration;

/**
 * The times that follow from the length of a lease, which must be the same on all nodes.
 *
 * @param lease from the sending of a heartbeat
 */
public record Timing(Duration lease) {
  public static final Timing DEFAULT = new Timing(Duration.ofSeconds(3));

  /** How long a statement waits for a leader. */
  public static final Duration PATIENCE = Duration.ofSeconds(15);

  /** Between heartbeats, and between the leader's rounds. */
  public Duration interval() {
    return lease.dividedBy(12);
  }

  /** How long a node waits for an answer before it looks for another leader. */
  public Duration answer() {
    return lease.dividedBy(3);
  }

  /** How long a leader acts on one confirmation of its term. */
  Duration confirmation() {
    return lease.dividedBy(4);
  }

  /** After this time without a heartbeat, a node's lease has certainly ended. */
  Duration silence() {
    return withDrift(lease);
  }

  /** Another machine's clock may run this much slower. */
  static Duration withDrift(Duration time) {
    return time.plus(time.dividedBy(10));
  }
}
