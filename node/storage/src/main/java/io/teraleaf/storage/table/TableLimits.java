package io.teraleaf.storage.table;

/** When a segment is full and a buffer due for a flush. Bytes are those of rows in memory. */
public record TableLimits(int segmentRows, long segmentBytes, int bufferRows, long bufferBytes) {
  /** How many segments some rows would fill. */
  public double fill(long rows, long bytes) {
    return Math.max((double) rows / segmentRows, (double) bytes / segmentBytes);
  }
}
