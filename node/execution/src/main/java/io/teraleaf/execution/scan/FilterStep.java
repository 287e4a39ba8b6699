package io.teraleaf.execution.scan;

import io.teraleaf.core.vector.LongVector;
import io.teraleaf.kernels.BitSets;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.Selections;
import io.teraleaf.storage.segment.CodeBook;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.FramedData;
import java.util.function.IntPredicate;

/** One way of applying a condition to the chunks of a morsel. */
sealed interface FilterStep
    permits FilterStep.CodeRange,
        FilterStep.CodeSet,
        FilterStep.CodeDifference,
        FilterStep.KeyBits,
        FilterStep.ValueRange,
        ValueStep {
  /** Deselects the rows that fail. */
  void apply(Chunk chunk, Kernels kernels);

  /** The column's code is from {@code low} to {@code high}, which is not below {@code low}. */
  record CodeRange(CodedData column, int low, int high) implements FilterStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      if (column.hasRuns()) {
        keepRuns(chunk, column, code -> code >= low && code <= high);
      } else {
        kernels.keepRange(chunk.allCodes(column), chunk.rows(), low, high, chunk.selection());
      }
    }
  }

  /** The column's code is in one of the {@link BitSets}. */
  record CodeSet(CodedData column, int[] accepted) implements FilterStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      if (column.hasRuns()) {
        keepRuns(chunk, column, code -> BitSets.bit(accepted, code) != 0);
      } else {
        kernels.keepInSet(chunk.allCodes(column), chunk.rows(), 0, accepted, chunk.selection());
      }
    }
  }

  /** The left column's code less the right one's is from {@code low} to {@code high}. */
  record CodeDifference(CodedData left, CodedData right, int low, int high, int[] differences)
      implements FilterStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      right.unpack(kernels, chunk.from(), chunk.rows(), differences);
      kernels.appendDigit(differences, -1, chunk.allCodes(left), chunk.rows());
      kernels.keepRange(differences, chunk.rows(), low, high, chunk.selection());
    }
  }

  /**
   * A column of integers may be among a join's keys. {@code decoded} is for the chunks whose codes
   * do not count in ones.
   */
  record KeyBits(ColumnData column, ValueStep.Keys decoded) implements FilterStep {
    private static final int SPARSE = 32;

    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      FramedData.Codes frame =
          column instanceof FramedData framed ? framed.asCodes(chunk.from()) : null;
      CodeBook book =
          column instanceof CodedData coded ? coded.book() : frame == null ? null : frame.book();
      if (chunk.selected() * SPARSE < chunk.rows()
          || !(book instanceof CodeBook.Progression progression && progression.factor() == 1)) {
        decoded.apply(chunk, kernels);
      } else if (decoded.test().setFor(chunk) instanceof KeySet.Bits bits) {
        int[] codes = frame == null ? chunk.allCodes((CodedData) column) : chunk.allCodes(frame);
        bits.keep(codes, progression.base(), chunk, kernels);
        chunk.recount();
        decoded.test().note(chunk);
      }
    }
  }

  /** The value of a column without NULLs is from {@code low} to {@code high}. */
  record ValueRange(FramedData column, long low, long high) implements FilterStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      if (!column.mayHold(chunk.from(), low, high)) {
        Selections.clear(chunk.selection(), 0, chunk.rows());
        return;
      }
      FramedData.Codes frame = column.asCodes(chunk.from());
      if (frame == null) {
        LongVector values = (LongVector) column.read(kernels, chunk.from(), chunk.rows());
        kernels.keepRange(values.values(), chunk.rows(), low, high, chunk.selection());
        return;
      }
      CodeBook.Progression book = frame.book();
      int first = low <= book.base() ? 0 : lastCodeUpTo(low - 1, book) + 1;
      int last = lastCodeUpTo(high, book);
      if (first > 0 || last < book.size() - 1) {
        kernels.keepRange(chunk.allCodes(frame), chunk.rows(), first, last, chunk.selection());
      }
    }

    /** For a value that is not below the base. */
    private static int lastCodeUpTo(long value, CodeBook.Progression book) {
      long code = Long.divideUnsigned(value - book.base(), book.factor());
      return Long.compareUnsigned(code, book.size()) < 0 ? (int) code : book.size() - 1;
    }
  }

  private static void keepRuns(Chunk chunk, CodedData column, IntPredicate accepted) {
    for (int start = 0, run = column.runOf(chunk.from()); start < chunk.rows(); run++) {
      int end = Math.min(chunk.rows(), column.runEnd(run) - chunk.from());
      if (!accepted.test(column.codes().get(run))) {
        Selections.clear(chunk.selection(), start, end);
      }
      start = end;
    }
  }
}
