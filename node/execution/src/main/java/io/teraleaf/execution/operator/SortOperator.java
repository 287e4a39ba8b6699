package io.teraleaf.execution.operator;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.ExternalSorter;
import io.teraleaf.sql.plan.Plan;
import java.util.List;

/** Sorts in memory, or through spill files. */
final class SortOperator extends BlockingOperator {
  private final ExternalSorter sorter;

  SortOperator(Plan.Sort plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    sorter =
        new ExternalSorter(
            new RowOrder(plan.types(), plan.keys()), context.spaceFor("a sort", stats));
  }

  @Override
  BatchStream compute() {
    forEachInput(sorter::add);
    return sorter.sorted();
  }

  @Override
  void release() {
    sorter.close();
  }
}
