package io.teraleaf.storage.table;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Where each row of a container has gone in a run. A block of 64 rows that have stayed together
 * takes 12 bytes; in any other, each row also takes its distance from the one before.
 */
final class Places {
  static final long NONE = -1;

  private static final int BLOCK_ROWS = 64;
  private static final int TOGETHER = -1;

  private final LongArrayList firstPlaces = new LongArrayList();
  private final IntArrayList offsets = new IntArrayList();
  private final ByteWriter distances = new ByteWriter();
  private final long[] pending = new long[BLOCK_ROWS];
  private int size;

  /** Positions come in ascending order; those left out have gone nowhere. */
  void add(int position, long place) {
    while (size < position) {
      append(NONE);
    }
    append(place);
  }

  void finish() {
    while (size % BLOCK_ROWS != 0) {
      append(NONE);
    }
  }

  long placeOf(int position) {
    if (position >= size) {
      return NONE;
    }
    long place = firstPlaces.getLong(position / BLOCK_ROWS);
    int offset = offsets.getInt(position / BLOCK_ROWS);
    if (offset == TOGETHER) {
      return place + position % BLOCK_ROWS;
    }
    ByteReader in = new ByteReader(distances.array(), offset, distances.size());
    long code = 0;
    for (int row = 0; row <= position % BLOCK_ROWS; row++) {
      code = in.readLongCount();
      if (code != 0) {
        place += ((code - 1) >>> 1) ^ -((code - 1) & 1);
      }
    }
    return code == 0 ? NONE : place;
  }

  long retainedBytes() {
    return 8L * firstPlaces.elements().length
        + 4L * offsets.elements().length
        + distances.array().length;
  }

  private void append(long place) {
    pending[size++ % BLOCK_ROWS] = place;
    if (size % BLOCK_ROWS == 0) {
      encodeBlock();
    }
  }

  private void encodeBlock() {
    boolean together = pending[0] != NONE;
    for (int row = 1; together && row < BLOCK_ROWS; row++) {
      together = pending[row] == pending[0] + row;
    }
    long previous = Math.max(0, pending[0]);
    firstPlaces.add(previous);
    offsets.add(together ? TOGETHER : distances.size());
    for (int row = 0; !together && row < BLOCK_ROWS; row++) {
      if (pending[row] == NONE) {
        distances.writeLongCount(0);
      } else {
        long distance = pending[row] - previous;
        distances.writeLongCount(((distance << 1) ^ (distance >> 63)) + 1);
        previous = pending[row];
      }
    }
  }
}
