package io.teraleaf.execution.scan;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.segment.SymbolWalk;
import java.util.List;

/** A step that works on the decoded values of the rows that are still selected. */
sealed interface ValueStep extends FilterStep {
  /** A column lies in a range. It needs no preparation, which matters for a query of one row. */
  record Compared(ColumnTest.Range range, int[] positions) implements ValueStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      ColumnVector values = chunk.values(range.column(), 0);
      if (!(values instanceof LongVector(long[] numbers, boolean[] nulls, int size)
          && range.low() instanceof Value.OfLong(long low)
          && range.high() instanceof Value.OfLong(long high))) {
        chunk.keep(positions, rowsInRange(values));
      } else if (nulls == null && size == chunk.rows()) {
        kernels.keepRange(numbers, size, low, high, chunk.selection());
      } else {
        int count = 0;
        for (int row = 0; row < size; row++) {
          positions[count] = row;
          boolean inside = Long.compareUnsigned(numbers[row] - low, high - low) <= 0;
          count += inside && (nulls == null || !nulls[row]) ? 1 : 0;
        }
        chunk.keep(positions, count);
      }
    }

    private int rowsInRange(ColumnVector values) {
      ColumnVector bounds = ColumnVector.of(values.layout(), List.of(range.low(), range.high()));
      Collation collation = range.collation();
      boolean point = range.isPoint();
      int count = 0;
      for (int row = 0; row < values.size(); row++) {
        if (values.isNull(row)) {
          continue;
        }
        int fromLow = bounds.isNull(0) ? 1 : RowOrder.compare(values, row, bounds, 0, collation);
        boolean inside =
            point
                ? fromLow == 0
                : fromLow >= (range.lowIncluded() ? 0 : 1)
                    && (bounds.isNull(1)
                        || RowOrder.compare(bounds, 1, values, row, collation)
                            >= (range.highIncluded() ? 0 : 1));
        if (inside) {
          positions[count++] = row;
        }
      }
      return count;
    }
  }

  /** Any condition. */
  record Evaluated(List<Integer> columns, Projection condition, int[] positions)
      implements ValueStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      chunk.keep(positions, condition.trueRows(chunk.values(columns), positions));
    }
  }

  /** A join's keys may be among those of its build side. */
  record Keys(List<Integer> columns, Projection keys, KeyTest test, int[] positions)
      implements ValueStep {
    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      KeySet set = test.setFor(chunk);
      if (set != null) {
        chunk.keep(positions, set.passingRows(keys.evaluate(chunk.values(columns)), positions));
        test.note(chunk);
      }
    }
  }

  /** A LIKE on compressed strings. {@code decoded} is for few rows, and for undecided ones. */
  record Like(SymbolWalk walk, LikeAutomaton automaton, ValueStep decoded, int[] states)
      implements ValueStep {
    private static final int SPARSE = 8;

    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      if (chunk.selected() * SPARSE < chunk.rows()) {
        decoded.apply(chunk, kernels);
        return;
      }
      walk.walk(kernels, chunk.from(), chunk.rows(), states);
      int least = Integer.MAX_VALUE;
      for (int row = 0, rows = chunk.rows(), undecided = automaton.undecided(); row < rows; row++) {
        least = Math.min(least, states[row] ^ undecided);
      }
      kernels.keepInSet(states, chunk.rows(), 0, automaton.passing(), chunk.selection());
      chunk.recount();
      if (least == 0 && chunk.selected() > 0) {
        decoded.apply(chunk, kernels);
      }
    }
  }
}
