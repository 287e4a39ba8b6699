package io.teraleaf.storage.rowstore;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Timestamps for those slots of a page that need one, in chunks of 64 slots. One thread writes
 * while others read.
 */
final class Stamps {
  static final int CHUNK_SLOTS = Long.SIZE;

  /** A chunk of length one stands for the same timestamp in all of its slots. */
  private final AtomicReferenceArray<long @Nullable []> chunks =
      new AtomicReferenceArray<>(Page.MAX_ROWS / CHUNK_SLOTS);

  private final long absent;
  private long bytes = 2 * Footprint.ARRAY_HEADER_BYTES + Footprint.ofReferences(chunks.length());

  /** {@code absent} is what a slot without a timestamp gives. */
  Stamps(long absent) {
    this.absent = absent;
  }

  long get(int slot) {
    long[] chunk = chunks.get(slot / CHUNK_SLOTS);
    return chunk == null ? absent : chunk[slot & (chunk.length - 1)];
  }

  /** A bit for each slot of a chunk that has a timestamp no later than the given one. */
  long reached(int chunkNumber, long timestamp) {
    long[] chunk = chunks.get(chunkNumber);
    if (chunk == null || chunk.length == 1) {
      return (chunk == null ? absent : chunk[0]) <= timestamp ? -1 : 0;
    }
    long bits = 0;
    for (int slot = 0; slot < CHUNK_SLOTS; slot++) {
      bits |= (chunk[slot] <= timestamp ? 1L : 0) << slot;
    }
    return bits;
  }

  /** Stamps slots that have no timestamp yet. */
  void set(int from, int count, long timestamp) {
    for (int slot = from; slot < from + count; ) {
      int number = slot / CHUNK_SLOTS;
      int place = slot % CHUNK_SLOTS;
      int length = Math.min(from + count - slot, CHUNK_SLOTS - place);
      long[] chunk = chunks.get(number);
      if (chunk == null) {
        chunk = new long[length == CHUNK_SLOTS ? 1 : CHUNK_SLOTS];
        Arrays.fill(chunk, length == CHUNK_SLOTS ? timestamp : absent);
        chunks.set(number, chunk);
        bytes += Footprint.of(chunk);
      }
      if (chunk.length > 1) {
        Arrays.fill(chunk, place, place + length, timestamp);
      }
      slot += length;
    }
  }

  void forget(int chunkNumber) {
    bytes -= Footprint.of(chunks.getAndSet(chunkNumber, null));
  }

  long bytes() {
    return bytes;
  }
}
