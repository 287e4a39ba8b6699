package io.teraleaf.execution.scan;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.pruning.ColumnTest;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.kernels.Kernels;
import java.util.List;

/** A step that works on the decoded values of the rows that are still selected. */
sealed interface ValueStep extends FilterStep
    permits ValueStep.Compared, ValueStep.Evaluated, ValueStep.Bloom {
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

  /** A join's keys pass its Bloom filter. While nearly all do, only a sample is tested. */
  final class Bloom implements ValueStep {
    private static final int SAMPLE_ROWS = 8192;
    private static final int CHUNKS_BETWEEN_SAMPLES = 128;

    private final List<Integer> columns;
    private final Projection keys;
    private final HashedKeys filter;
    private final int[] positions;
    private int tested;
    private int passed;
    private int chunksToWave;

    Bloom(List<Integer> columns, Projection keys, HashedKeys filter, int[] positions) {
      this.columns = columns;
      this.keys = keys;
      this.filter = filter;
      this.positions = positions;
    }

    @Override
    public void apply(Chunk chunk, Kernels kernels) {
      if (chunksToWave > 0) {
        chunksToWave--;
        return;
      }
      tested += chunk.selected();
      chunk.keep(positions, filter.passingRows(keys.evaluate(chunk.values(columns)), positions));
      passed += chunk.selected();
      if (tested >= SAMPLE_ROWS) {
        chunksToWave = passed > tested - tested / 4 ? CHUNKS_BETWEEN_SAMPLES : 0;
        tested = 0;
        passed = 0;
      }
    }
  }
}
