package io.teraleaf.storage.table;

/**
 * The size of the newest committed version of some tables.
 *
 * @param runs the sorted runs that the segments form
 * @param segmentRows not counting those that are deleted
 * @param segmentBytes the size of the segment files
 * @param bufferedRows the rows in row buffers or in a rowstore, not counting those that are deleted
 * @param bufferedBytes the memory that those rows take
 * @param deadRows deleted rows and old versions that still take room
 * @param indexBytes the size of a columnstore's index files, or of a rowstore's indexes in memory
 */
public record TableStats(
    long runs,
    long segments,
    long segmentRows,
    long segmentBytes,
    long bufferedRows,
    long bufferedBytes,
    long deadRows,
    long indexBytes) {
  public static final TableStats EMPTY = new TableStats(0, 0, 0, 0, 0, 0, 0, 0);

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
        bufferedBytes + other.bufferedBytes,
        deadRows + other.deadRows,
        indexBytes + other.indexBytes);
  }
}
