package io.teraleaf.execution.join;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.Workers;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A half-full table with one word for each distinct key: its code, and its first row plus one.
 * Packed integer keys are so compared without reading the rows.
 */
final class HashIndex extends KeyIndex {
  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;
  private static final int MIN_ROWS_PER_THREAD = 32_768;

  /** Each thread that builds reads all codes, so more would gain little. */
  private static final int MAX_THREADS = 8;

  private final Batch keys;
  private final long[] slots;
  private final int rowBits;
  private final int rowMask;

  HashIndex(
      Batch keys, KeyCodes codes, int mostThreads, MemoryBudget memory, QueryContext context) {
    super(codes, keys.size(), memory);
    this.keys = keys;
    rowBits = Long.SIZE - 1 - codeBits(rows);
    rowMask = (1 << rowBits) - 1;
    memory.reserve(3L * Long.BYTES * rows);
    slots = new long[2 * rows + 1];
    Workers workers = context.workers();
    int threads = Math.clamp(rows / MIN_ROWS_PER_THREAD, 1, Math.min(MAX_THREADS, mostThreads));
    long[][] blocks = new long[Math.ceilDiv(rows, Batch.TARGET_ROWS)][];
    workers.forEach(threads, share -> encode(blocks, share, threads, context));
    List<IntArrayList> overrun = Stream.generate(IntArrayList::new).limit(threads).toList();
    workers.forEach(threads, share -> fill(blocks, share, threads, overrun.get(share), context));
    for (IntArrayList late : overrun) {
      for (int i = 0; i < late.size(); i++) {
        int row = late.getInt(i);
        long code = blocks[row / Batch.TARGET_ROWS][row % Batch.TARGET_ROWS];
        var _ = link(seek(home(code), code, keys, row), code, row, next());
      }
    }
    memory.release((long) Long.BYTES * rows);
  }

  /** The bits that a slot has for a code. */
  static int codeBits(int rows) {
    return Long.numberOfLeadingZeros(rows + 1L) - 1;
  }

  private void encode(long[][] blocks, int share, int shares, QueryContext context) {
    for (int block = share; block < blocks.length; block += shares) {
      context.checkCancelled();
      int from = block * Batch.TARGET_ROWS;
      blocks[block] = new long[Math.min(Batch.TARGET_ROWS, rows - from)];
      codes.encode(keys, from, blocks[block].length, blocks[block]);
    }
  }

  /** Fills one stretch of the slots, and lists the rows that would run past its end. */
  private void fill(
      long[][] blocks, int share, int shares, IntArrayList overrun, QueryContext context) {
    int start = (int) ((long) slots.length * share / shares);
    int end = (int) (slots.length * (share + 1L) / shares);
    int[] own = new int[Math.min(rows, Batch.TARGET_ROWS)];
    int[] links = null;
    for (int block = blocks.length - 1; block >= 0; block--) {
      context.checkCancelled();
      long[] someCodes = blocks[block];
      int count = 0;
      for (int i = someCodes.length - 1; i >= 0; i--) {
        int home = home(someCodes[i]);
        own[count] = i;
        count += (int) (~(someCodes[i] | (home - start) | (end - 1 - home)) >>> 63);
      }
      for (int i = 0; i < count; i++) {
        long code = someCodes[own[i]];
        int row = block * Batch.TARGET_ROWS + own[i];
        int slot = home(code);
        while (slot < end && !isFor(slots[slot], code, keys, row)) {
          slot++;
        }
        if (slot == end) {
          overrun.add(row);
        } else {
          links = link(slot, code, row, links);
        }
      }
    }
  }

  private int @Nullable [] link(int slot, long code, int row, int @Nullable [] knownLinks) {
    int[] links = knownLinks;
    if (slots[slot] != 0) {
      links = links == null ? links() : links;
      links[row] = rowOf(slots[slot]);
    }
    slots[slot] = code << rowBits | (row + 1);
    return links;
  }

  private int home(long code) {
    long spread = code * SPREAD;
    long mixed = (spread ^ (spread >>> 29)) * SPREAD;
    return (int) (((mixed >>> 32) * slots.length) >>> 32);
  }

  private int rowOf(long entry) {
    return ((int) entry & rowMask) - 1;
  }

  /** Whether an entry is free, or holds these keys. */
  private boolean isFor(long entry, long code, Batch sought, int row) {
    return entry == 0
        || (entry >>> rowBits == code
            && (!(codes instanceof KeyCodes.Hashed hashed)
                || hashed.areEqual(sought, row, keys, rowOf(entry))));
  }

  private int seek(int home, long code, Batch sought, int row) {
    int slot = home;
    while (!isFor(slots[slot], code, sought, row)) {
      slot = slot + 1 == slots.length ? 0 : slot + 1;
    }
    return slot;
  }

  @Override
  void find(Batch sought, long[] scratch, int[] first) {
    int count = sought.size();
    codes.encode(sought, 0, count, scratch);
    // The first pass has no branches, so its cache misses overlap.
    for (int row = 0; row < count; row++) {
      first[row] = rowOf(slots[home(scratch[row])]) | (int) (scratch[row] >> 63);
    }
    for (int row = 0; row < count; row++) {
      if (first[row] != NONE) {
        first[row] = rowOf(slots[seek(home(scratch[row]), scratch[row], sought, row)]);
      }
    }
  }

  @Override
  String kernel() {
    return "hash-join";
  }
}
