package io.teraleaf.execution.aggregate;

import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.execution.scan.TableScan;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.Tallies;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The slot of each selected row of a chunk, or the one slot that all of them share. An addition
 * waits for the one before it to the same slot, so where groups are few, neighbouring rows can be
 * dealt to different stripes: a last digit of the slot that no key has.
 */
final class ChunkSlots {
  static final int STRIPES = 8;

  private static final int MIXED = -1;
  private static final int[] STRIPE_OF_ROW =
      IntStream.range(0, TableScan.CHUNK_ROWS).map(row -> row % STRIPES).toArray();

  private final Kernels kernels;
  private final int[] slots = new int[TableScan.CHUNK_ROWS];
  private final int[] digits = new int[TableScan.CHUNK_ROWS];
  private int uniformSlot;
  private int count;
  private boolean filled;

  ChunkSlots(Kernels kernels) {
    this.kernels = kernels;
  }

  void compute(Chunk chunk, List<CodedData> keys, CodeSpace space) {
    List<CodeBook> books = space.books();
    count = chunk.selected();
    uniformSlot = sharedSlot(chunk, keys, books);
    filled = uniformSlot == MIXED;
    for (int key = 0; filled && key < keys.size(); key++) {
      chunk.codes(keys.get(key), key == 0 ? slots : digits);
      if (key > 0) {
        kernels.appendDigit(slots, books.get(key).codeLimit(), digits, count);
      }
    }
    if (!filled) {
      uniformSlot *= space.stripes();
    } else if (space.stripes() > 1) {
      kernels.appendDigit(slots, STRIPES, STRIPE_OF_ROW, count);
    }
  }

  /** The slot of a chunk that lies within one run of every key. */
  private static int sharedSlot(Chunk chunk, List<CodedData> keys, List<CodeBook> books) {
    int slot = 0;
    for (int key = 0; key < keys.size(); key++) {
      CodedData column = keys.get(key);
      if (!column.hasRuns()) {
        return MIXED;
      }
      int run = column.runOf(chunk.from());
      if (column.runEnd(run) < chunk.from() + chunk.rows()) {
        return MIXED;
      }
      slot = slot * books.get(key).codeLimit() + column.codes().get(run);
    }
    return slot;
  }

  boolean isUniform() {
    return uniformSlot != MIXED;
  }

  int uniformSlot() {
    return uniformSlot;
  }

  int[] each() {
    if (!filled) {
      Arrays.fill(slots, 0, count, uniformSlot);
      filled = true;
    }
    return slots;
  }

  void countRows(int[] rowCounts) {
    if (isUniform()) {
      rowCounts[uniformSlot] += count;
    } else {
      Tallies.count(slots, count, rowCounts);
    }
  }
}
