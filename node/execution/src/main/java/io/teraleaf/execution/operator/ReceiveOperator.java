package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the rows that the aggregator sends to a fragment. */
final class ReceiveOperator extends Operator {
  private final BatchStream input;

  ReceiveOperator(Plan.Receive plan, BatchStream input, QueryContext context) {
    super(plan, context, List.of());
    this.input = input;
  }

  @Override
  @Nullable Batch produce() {
    return pull(input);
  }

  @Override
  void release() {
    input.close();
  }
}
