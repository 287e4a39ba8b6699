package io.teraleaf.storage.rowstore;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * A set of {@link Serials}, with a bitmap for each block that has any. One thread changes it while
 * others read.
 */
final class SerialSet {
  private static final int BLOCK_BITS = 9;
  private static final int BLOCK_WORDS = (1 << BLOCK_BITS) / Long.SIZE;

  /** A block with its key, its entry and its slot in the map. */
  private static final int BLOCK_BYTES = 160;

  private final Map<Long, AtomicLongArray> blocks = new ConcurrentHashMap<>();

  boolean contains(long serial) {
    AtomicLongArray block = blocks.get(serial >>> BLOCK_BITS);
    return block != null && (block.get(wordOf(serial)) & 1L << serial) != 0;
  }

  /** The slots of a page, among the first {@code slots}, whose rows are in the set. */
  BitSet slotsOf(Page page, int slots) {
    BitSet found = new BitSet(slots);
    for (int slot = 0; slot < slots; ) {
      long number = page.serial(slot) >>> BLOCK_BITS;
      int end = Math.min(slots, page.slotsBelow((number + 1) << BLOCK_BITS));
      AtomicLongArray block = blocks.get(number);
      for (; block != null && slot < end; slot++) {
        long serial = page.serial(slot);
        if ((block.get(wordOf(serial)) & 1L << serial) != 0) {
          found.set(slot);
        }
      }
      slot = end;
    }
    return found;
  }

  /** Its members in any order; null if there are more than a limit. */
  @Nullable LongArrayList list(int limit) {
    LongArrayList serials = new LongArrayList();
    for (Map.Entry<Long, AtomicLongArray> block : blocks.entrySet()) {
      for (int word = 0; word < BLOCK_WORDS; word++) {
        for (long bits = block.getValue().get(word); bits != 0; bits &= bits - 1) {
          serials.add(
              (block.getKey() << BLOCK_BITS)
                  + (long) word * Long.SIZE
                  + Long.numberOfTrailingZeros(bits));
        }
      }
      if (serials.size() > limit) {
        return null;
      }
    }
    return serials;
  }

  void add(long serial) {
    AtomicLongArray block =
        blocks.computeIfAbsent(serial >>> BLOCK_BITS, _ -> new AtomicLongArray(BLOCK_WORDS));
    block.set(wordOf(serial), block.get(wordOf(serial)) | 1L << serial);
  }

  void remove(long serial) {
    AtomicLongArray block = blocks.get(serial >>> BLOCK_BITS);
    if (block == null) {
      return;
    }
    block.set(wordOf(serial), block.get(wordOf(serial)) & ~(1L << serial));
    for (int word = 0; word < BLOCK_WORDS; word++) {
      if (block.get(word) != 0) {
        return;
      }
    }
    blocks.remove(serial >>> BLOCK_BITS);
  }

  long bytes() {
    return (long) blocks.size() * BLOCK_BYTES;
  }

  private static int wordOf(long serial) {
    return (int) (serial >>> 6) & (BLOCK_WORDS - 1);
  }
}
