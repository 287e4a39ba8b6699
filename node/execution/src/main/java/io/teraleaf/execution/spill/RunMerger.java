package io.teraleaf.execution.spill;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Merges sorted runs; of equal rows, the earlier run's go first. Each round takes from every run
 * the rows up to the earliest end of a current block and sorts them by radix, which is several
 * times faster than a comparison for each row and level of a heap.
 */
final class RunMerger implements BatchStream {
  private static final class Run {
    final BatchStream blocks;
    Batch block = Batch.ONE_EMPTY_ROW;
    int position = block.size();

    Run(BatchStream blocks) {
      this.blocks = blocks;
    }

    boolean hasRows() {
      if (position < block.size()) {
        return true;
      }
      Batch next = blocks.next();
      if (next != null) {
        block = next;
        position = 0;
      }
      return next != null;
    }

    int last() {
      return block.size() - 1;
    }
  }

  private final RowOrder order;
  private final List<Run> runs = new ArrayList<>();
  private BatchStream round = BatchStream.of(List.of());

  RunMerger(RowOrder order, List<BatchStream> sorted) {
    this.order = order;
    sorted.forEach(blocks -> runs.add(new Run(blocks)));
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = round.next();
    if (batch != null) {
      return batch;
    }
    runs.removeIf(run -> !run.hasRows());
    if (runs.isEmpty()) {
      return null;
    }
    Batch rows = order.sort(takeRound());
    round = BatchStream.inRanges(rows.size(), rows::slice);
    return round.next();
  }

  private Batch takeRound() {
    int bounding = 0;
    for (int index = 1; index < runs.size(); index++) {
      Run run = runs.get(index);
      Run bound = runs.get(bounding);
      if (order.compare(run.block, run.last(), bound.block, bound.last()) < 0) {
        bounding = index;
      }
    }
    BatchBuilder rows = new BatchBuilder(order.types(), 0);
    for (int index = 0; index < runs.size(); index++) {
      Run run = runs.get(index);
      // The bounding run's next block may hold more equal rows, which precede those of later runs.
      int end = endOfRound(run, runs.get(bounding), index <= bounding);
      rows.appendRange(run.block, run.position, end - run.position);
      run.position = end;
    }
    return rows.build();
  }

  private int endOfRound(Run run, Run bound, boolean takesEqual) {
    int low = run.position;
    int high = run.block.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      int sign = order.compare(run.block, middle, bound.block, bound.last());
      if (sign < 0 || (sign == 0 && takesEqual)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public void close() {}
}
