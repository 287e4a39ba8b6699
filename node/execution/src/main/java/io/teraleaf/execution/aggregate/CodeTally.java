package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.Tallies;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * One aggregate over one morsel, computed on its argument's codes into an array indexed by slot.
 * Arrays have a power of two as their length, as {@link Tallies} requires.
 */
sealed interface CodeTally {
  /** A sum of codes below this bit leaves room above it to count the rows of a whole segment. */
  int COUNT_SHIFT = 42;

  /** Adds the selected rows of a chunk, using {@code codes} as scratch space. */
  void add(Chunk chunk, ChunkSlots slots, int[] codes);

  /** The partial result of each listed slot, given the rows that each slot has had. */
  ColumnVector results(int[] slots, int count, int[] rowCounts);

  /** Null if this call needs decoded values in this segment. */
  static @Nullable CodeTally of(
      AggregateCall.Kind kind, @Nullable SegmentColumn argument, int length, Kernels kernels) {
    if (argument == null || (kind == AggregateCall.Kind.COUNT && argument.nullCount() == 0)) {
      return new Rows();
    }
    if (!(argument.data() instanceof CodedData column)) {
      return null;
    }
    CodeBook book = column.book();
    return switch (kind) {
      case MIN, MAX, ANY_VALUE -> Extreme.of(column, kind == AggregateCall.Kind.MAX, length);
      case SUM ->
          switch (book) {
            case CodeBook.Progression progression when !progression.hasNulls() ->
                new SumOfCodes(column, progression, new long[length], kernels);
            case CodeBook.Dictionary dictionary
                when dictionary.entries() instanceof LongVector entries && isSummable(entries) ->
                new SumOfEntries(column, entries.values(), new long[length]);
            default -> null;
          };
      default -> null;
    };
  }

  /** Whether a segment's worth of these sorted entries adds up within a long. */
  private static boolean isSummable(LongVector entries) {
    long[] values = entries.values();
    return entries.nulls() == null
        && values[0] > -(1L << COUNT_SHIFT)
        && values[entries.size() - 1] < 1L << COUNT_SHIFT;
  }

  /** COUNT of an argument that is never NULL, which the row counts answer. */
  record Rows() implements CodeTally {
    @Override
    public void add(Chunk chunk, ChunkSlots slots, int[] codes) {}

    @Override
    public ColumnVector results(int[] slots, int count, int[] rowCounts) {
      long[] counts = new long[count];
      for (int i = 0; i < count; i++) {
        counts[i] = rowCounts[slots[i]];
      }
      return LongVector.of(counts);
    }
  }

  /** Sums the codes, and applies the base and factor once for each slot. */
  record SumOfCodes(CodedData column, CodeBook.Progression book, long[] sums, Kernels kernels)
      implements CodeTally {
    /** Whether each addition counts the row as well, which saves a pass over the slots. */
    boolean countsRows() {
      return book.size() <= (1L << COUNT_SHIFT) / Segment.MAX_ROWS;
    }

    /** Whether a code of this key and one of the argument fit an int together. */
    boolean canJoin(CodedData key) {
      return !key.hasRuns() && (long) book.size() * sums.length <= Integer.MAX_VALUE;
    }

    /** As {@link #add}, for a sum that counts rows and whose one key it {@link #canJoin}. */
    void addJoint(Chunk chunk, CodedData key, int[] codes) {
      chunk.jointCodes(column, sums.length, key, codes);
      Tallies.sumJoint(codes, 1L << COUNT_SHIFT, chunk.selected(), sums);
    }

    void copyRowCounts(int[] rowCounts) {
      Arrays.setAll(rowCounts, slot -> (int) (sums[slot] >>> COUNT_SHIFT));
    }

    @Override
    public void add(Chunk chunk, ChunkSlots slots, int[] codes) {
      chunk.codes(column, codes);
      long oneRow = countsRows() ? 1L << COUNT_SHIFT : 0;
      if (slots.isUniform()) {
        sums[slots.uniformSlot()] +=
            kernels.sum(codes, chunk.selected()) + oneRow * chunk.selected();
      } else {
        Tallies.sum(slots.each(), codes, oneRow, chunk.selected(), sums);
      }
    }

    @Override
    public ColumnVector results(int[] slots, int count, int[] rowCounts) {
      long[] high = new long[count];
      long[] low = new long[count];
      long mask = countsRows() ? (1L << COUNT_SHIFT) - 1 : -1;
      for (int i = 0; i < count; i++) {
        long rows = rowCounts[slots[i]];
        long steps = sums[slots[i]] & mask;
        long bases = book.base() * rows;
        low[i] = bases + book.factor() * steps;
        long carry = Long.compareUnsigned(low[i], bases) < 0 ? 1 : 0;
        high[i] =
            Math.multiplyHigh(book.base(), rows) + Math.multiplyHigh(book.factor(), steps) + carry;
      }
      return new WideVector(high, low, null, null, count);
    }
  }

  /** Sums a term's array, which is filled already, and applies the rest once for each slot. */
  record SumOfTerm(Term term, long[] sums) implements CodeTally {
    @Override
    public void add(Chunk chunk, ChunkSlots slots, int[] codes) {
      long[] values = term.values();
      if (values != null && slots.isUniform()) {
        sums[slots.uniformSlot()] += Tallies.total(values, chunk.selected());
      } else if (values != null) {
        Tallies.sumValues(slots.each(), values, chunk.selected(), sums);
      }
    }

    @Override
    public ColumnVector results(int[] slots, int count, int[] rowCounts) {
      long[] results = new long[count];
      for (int i = 0; i < count; i++) {
        results[i] = term.offset() * rowCounts[slots[i]] + term.factor() * sums[slots[i]];
      }
      return LongVector.of(results);
    }
  }

  record SumOfEntries(CodedData column, long[] entries, long[] sums) implements CodeTally {
    @Override
    public void add(Chunk chunk, ChunkSlots slots, int[] codes) {
      chunk.codes(column, codes);
      Tallies.sumLookedUp(slots.each(), codes, entries, chunk.selected(), sums);
    }

    @Override
    public ColumnVector results(int[] slots, int count, int[] rowCounts) {
      return new LongVector(sums, null, sums.length).gather(slots, count);
    }
  }

  /**
   * Keeps the largest of {@code (code + shift) ^ flip}. For MIN that is the complement; for MAX the
   * shift makes the NULL code wrap around. Either way NULL comes out smallest.
   */
  record Extreme(CodedData column, int shift, int flip, int[] best) implements CodeTally {
    static Extreme of(CodedData column, boolean largest, int length) {
      int[] best = new int[length];
      Arrays.fill(best, Integer.MIN_VALUE);
      return largest
          ? new Extreme(column, Integer.MIN_VALUE - column.book().size(), 0, best)
          : new Extreme(column, 0, -1, best);
    }

    @Override
    public void add(Chunk chunk, ChunkSlots slots, int[] codes) {
      chunk.codes(column, codes);
      Tallies.max(slots.each(), codes, shift, flip, chunk.selected(), best);
    }

    @Override
    public ColumnVector results(int[] slots, int count, int[] rowCounts) {
      int[] codes = new int[count];
      for (int i = 0; i < count; i++) {
        codes[i] = (best[slots[i]] ^ flip) - shift;
      }
      return column.book().decode(codes, count);
    }
  }
}
