package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.storage.segment.CodeBook;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * The groups of a segment as an array: a slot for each combination of the codes of the columns that
 * the keys read. A slot is decoded and hashed only once it has rows, and only once for all the
 * segments that share these code books.
 */
final class CodeSpace {
  private static final int UNKNOWN = -1;

  private final List<CodeBook> books;
  private final int stripes;
  private final Projection keys;
  private final ThreadGroups thread;
  private final int[] groupOfSlot;
  private final int[] rowCounts;
  private final int[] usedSlots;
  private final int[] usedGroups;

  /** The table whose groups the slots know. */
  private Groups known;

  /**
   * With several {@code stripes}, each combination has so many slots, as {@link ChunkSlots} says.
   */
  CodeSpace(List<CodeBook> books, int stripes, Projection keys, ThreadGroups thread) {
    this.stripes = stripes;
    this.books = books;
    this.keys = keys;
    this.thread = thread;
    known = thread.groups();
    groupOfSlot = new int[(int) (slotCount(books) * stripes)];
    Arrays.fill(groupOfSlot, UNKNOWN);
    rowCounts = new int[1 << PackedInts.widthOf(groupOfSlot.length - 1L)];
    usedSlots = new int[groupOfSlot.length];
    usedGroups = new int[groupOfSlot.length];
  }

  /** A double, since the product of many books overflows any integer. */
  static double slotCount(List<CodeBook> books) {
    double slots = 1;
    for (CodeBook book : books) {
      slots *= book.codeLimit();
    }
    return slots;
  }

  List<CodeBook> books() {
    return books;
  }

  int stripes() {
    return stripes;
  }

  /** The rows that each slot has had since the last {@link #merge}; a power of two long. */
  int[] rowCounts() {
    return rowCounts;
  }

  /** Adds the other's row counts to these, if its slots mean the same. */
  boolean takeRowCounts(CodeSpace other) {
    if (!books.equals(other.books)) {
      return false;
    }
    for (int slot = 0; slot < rowCounts.length; slot++) {
      rowCounts[slot] += other.rowCounts[slot];
    }
    return true;
  }

  /** Adds tallies, by the number of their call, to the groups of the slots with rows. */
  void merge(Map<Integer, CodeTally> tallies) {
    int count = 0;
    for (int slot = 0; slot < usedSlots.length; slot++) {
      usedSlots[count] = slot;
      count += rowCounts[slot] == 0 ? 0 : 1;
    }
    groupsOf(usedSlots, count, usedGroups);
    for (var tally : tallies.entrySet()) {
      known
          .states()
          .merge(tally.getKey(), usedGroups, tally.getValue().results(usedSlots, count, rowCounts));
    }
    Arrays.fill(rowCounts, 0);
  }

  /** Fills {@code groups} with the group of each slot, in the thread's table of the moment. */
  void groupsOf(int[] slots, int count, int[] groups) {
    if (!known.equals(thread.groups())) {
      known = thread.groups();
      Arrays.fill(groupOfSlot, UNKNOWN);
    }
    if (!lookUp(slots, count, groups)) {
      resolve(slots, count);
      lookUp(slots, count, groups);
    }
  }

  private boolean lookUp(int[] slots, int count, int[] groups) {
    int signs = 0;
    for (int i = 0; i < count; i++) {
      groups[i] = groupOfSlot[slots[i]];
      signs |= groups[i];
    }
    return signs >= 0;
  }

  private void resolve(int[] slots, int count) {
    int[] unknown = new int[count];
    int found = 0;
    for (int i = 0; i < count; i++) {
      if (groupOfSlot[slots[i]] == UNKNOWN) {
        // Any group marks the slot as listed until its own is known.
        groupOfSlot[slots[i]] = 0;
        unknown[found++] = slots[i];
      }
    }
    for (int from = 0; from < found; from += Batch.TARGET_ROWS) {
      int[] some = Arrays.copyOfRange(unknown, from, Math.min(found, from + Batch.TARGET_ROWS));
      int[] groups = known.groupsOf(keys.evaluate(decode(some)));
      for (int i = 0; i < some.length; i++) {
        groupOfSlot[some[i]] = groups[i];
      }
    }
  }

  private Batch decode(int[] slots) {
    int count = slots.length;
    List<ColumnVector> columns = new ArrayList<>();
    int[] codes = new int[count];
    int stride = groupOfSlot.length;
    for (CodeBook book : books) {
      int radix = book.codeLimit();
      stride /= radix;
      // One key's slots are its codes, and need no division.
      boolean isAlone = radix == groupOfSlot.length;
      for (int i = 0; !isAlone && i < count; i++) {
        codes[i] = slots[i] / stride % radix;
      }
      columns.add(book.decode(isAlone ? slots : codes, count));
    }
    return new Batch(columns, count);
  }
}
