package io.teraleaf.operator.database;

/**
 * A node as the database lists it.
 *
 * @param copies of partitions; 0 for an aggregator
 * @param objection the gravest reason why it should not stop now
 * @param detail all such reasons, in words
 */
public record ListedNode(
    String id,
    String host,
    boolean online,
    Duty duty,
    boolean leader,
    int copies,
    int outOfSync,
    Objection objection,
    String detail) {
  /** The column {@code DUTY}. */
  public enum Duty {
    SERVING,
    HANDING_OVER,
    DRAINING,
    LEAVING,
    UNKNOWN
  }

  /** The column {@code REASON} of {@code STOP_CHECKS}. */
  public enum Objection {
    NONE,
    LEADS_PARTITIONS,
    LEADS_CLUSTER,
    LAST_COPY,
    MIN_IN_SYNC,
    MAJORITY,
    UNKNOWN
  }
}
