package io.teraleaf.execution.scan;

import io.teraleaf.core.vector.LongVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.Selections;
import io.teraleaf.storage.segment.CodedData;
import io.teraleaf.storage.segment.FramedData;
import java.util.function.IntPredicate;

/** One way of applying a condition to the chunks of a morsel. */
sealed interface FilterStep
    permits FilterStep.CodeRange, FilterStep.CodeSet, FilterStep.ValueRange, ValueStep {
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

  /** The column's code has a one in a table. */
  record CodeSet(CodedData column, byte[] accepted) implements FilterStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      if (column.hasRuns()) {
        keepRuns(chunk, column, code -> accepted[code] != 0);
      } else {
        Selections.keepAccepted(chunk.allCodes(column), chunk.rows(), accepted, chunk.selection());
      }
    }
  }

  /** The value of a column without NULLs is from {@code low} to {@code high}. */
  record ValueRange(FramedData column, long low, long high) implements FilterStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      if (column.mayHold(chunk.from(), low, high)) {
        LongVector values = (LongVector) column.read(kernels, chunk.from(), chunk.rows());
        kernels.keepRange(values.values(), chunk.rows(), low, high, chunk.selection());
      } else {
        Selections.clear(chunk.selection(), 0, chunk.rows());
      }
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
