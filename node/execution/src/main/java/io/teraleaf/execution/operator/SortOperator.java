package io.teraleaf.execution.operator;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.Arrays;
import java.util.List;

/** Sorts in memory. */
final class SortOperator extends BlockingOperator {
  /** The row numbers and keys of the sort itself. */
  private static final int WORK_BYTES_PER_ROW = 40;

  /** More for strings, which are ranked through a hash table of the distinct ones. */
  private static final int RANKING_BYTES_PER_ROW = 60;

  private final RowOrder order;
  private final MemoryBudget memory;

  SortOperator(Plan.Sort plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    order = new RowOrder(plan.types(), plan.keys());
    memory = context.memoryFor("a sort");
  }

  @Override
  BatchStream compute() {
    BatchBuilder builder = new BatchBuilder(order.types(), 0);
    boolean ranks =
        order.keys().stream().anyMatch(key -> order.types().get(key.column()).isString());
    int workBytes = WORK_BYTES_PER_ROW + (ranks ? RANKING_BYTES_PER_ROW : 0);
    forEachInput(batch -> {
      builder.append(batch);
      memory.resize(builder.retainedBytes() + (long) workBytes * builder.size());
    });
    Batch rows = builder.build();
    int[] permutation = order.permutation(rows);
    return BatchStream.inRanges(
        rows.size(),
        (from, count) -> rows.gather(Arrays.copyOfRange(permutation, from, from + count), count));
  }

  @Override
  void release() {
    memory.close();
  }
}
