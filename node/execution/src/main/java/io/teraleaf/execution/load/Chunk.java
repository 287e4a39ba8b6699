package io.teraleaf.execution.load;

/**
 * Some consecutive rows of a file, split but not yet decoded. Field {@code f} of row {@code r} is
 * {@code data[starts[f][r], ends[f][r])}, without its enclosures.
 */
final class Chunk {
  static final byte ENCLOSED = 1;

  /** The field holds an escape character or a doubled enclosure. */
  static final byte ESCAPED = 2;

  /** The line ended before this field. */
  static final byte MISSING = 4;

  final byte[] data;
  final int[][] starts;
  final int[][] ends;
  final byte[][] flags;

  /** The line on which each row starts, as an editor counts. */
  final long[] lines;

  /** How many rows of the file come before these. */
  final long rowsBefore;

  int rows;

  Chunk(byte[] data, int fields, int capacity, long rowsBefore) {
    this.data = data;
    this.rowsBefore = rowsBefore;
    starts = new int[fields][capacity];
    ends = new int[fields][capacity];
    flags = new byte[fields][capacity];
    lines = new long[capacity];
  }

  boolean isFull() {
    return rows == lines.length;
  }
}
