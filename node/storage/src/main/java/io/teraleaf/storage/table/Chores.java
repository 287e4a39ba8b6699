package io.teraleaf.storage.table;

/**
 * The flushes or the merges of a table, in one partition or in several.
 *
 * @param pending the partitions in which one is due and none is running
 * @param done since the copies were opened
 */
public record Chores(long running, long pending, long done) {
  public static final Chores NONE = new Chores(0, 0, 0);

  public Chores plus(Chores other) {
    return new Chores(running + other.running, pending + other.pending, done + other.done);
  }
}
