package io.teraleaf.storage.table;

/**
 * The size of the newest committed version of some tables.
 *
 * @param runs the sorted runs that the segments form
 * @param segmentBytes the size of the segment files
 */
public record TableStats(
    long runs,
    long segments,
    long segmentRows,
    long segmentBytes,
    long bufferedRows,
    long bufferedBytes) {
  public static final TableStats EMPTY = new TableStats(0, 0, 0, 0, 0, 0);

  public long rows() {
    return segmentRows + bufferedRows;
  }

  public TableStats plus(TableStats other) {
    return new TableStats(
        runs + other.runs,
        segments + other.segments,
        segmentRows + other.segmentRows,
        segmentBytes + other.segmentBytes,
        bufferedRows + other.bufferedRows,
        bufferedBytes + other.bufferedBytes);
  }
}
