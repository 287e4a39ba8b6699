package io.teraleaf.cluster.catalog;

/**
 * How many copies each partition of a database has.
 *
 * @param minInSync the fewest in-sync copies with which a partition takes writes
 */
public record Redundancy(int replicas, int minInSync) {
  public static final int MAX_REPLICAS = 5;
  public static final Redundancy NONE = new Redundancy(1, 1);
}
