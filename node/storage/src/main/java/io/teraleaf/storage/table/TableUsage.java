package io.teraleaf.storage.table;

/**
 * The size of a table, how well it is compressed, and the work that keeps it so.
 *
 * @param plainBytes what the values in its segments would take without compression
 */
public record TableUsage(TableStats stats, long plainBytes, Chores flushes, Chores merges) {
  public static final TableUsage EMPTY =
      new TableUsage(TableStats.EMPTY, 0, Chores.NONE, Chores.NONE);

  public TableUsage plus(TableUsage other) {
    return new TableUsage(
        stats.plus(other.stats),
        plainBytes + other.plainBytes,
        flushes.plus(other.flushes),
        merges.plus(other.merges));
  }
}
