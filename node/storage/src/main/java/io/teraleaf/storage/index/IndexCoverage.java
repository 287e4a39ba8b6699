package io.teraleaf.storage.index;

/**
 * How far an index is from its target, in rows that have not been deleted.
 *
 * @param coveredRows those that it has
 * @param settledRows those that it has and is meant to have
 * @param pendingRows those that it has yet to take or to give up
 * @param building whether a statement is at work on it
 */
public record IndexCoverage(
    long coveredRows, long settledRows, long pendingRows, long bytes, boolean building) {
  public static final IndexCoverage EMPTY = settled(0, 0);

  public static IndexCoverage settled(long rows, long bytes) {
    return new IndexCoverage(rows, rows, 0, bytes, false);
  }

  public IndexCoverage plus(IndexCoverage other) {
    return new IndexCoverage(
        coveredRows + other.coveredRows,
        settledRows + other.settledRows,
        pendingRows + other.pendingRows,
        bytes + other.bytes,
        building || other.building);
  }

  /** From 0 to 1, which it reaches only when no row is pending. */
  public double progress() {
    return pendingRows == 0 ? 1 : (double) settledRows / (settledRows + pendingRows);
  }
}
