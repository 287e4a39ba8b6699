package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Skips some rows, gives some, and then stops its input. */
final class LimitOperator extends Operator {
  private long toSkip;
  private long toGive;

  LimitOperator(Plan.Limit plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    toSkip = plan.offset();
    toGive = plan.count();
  }

  @Override
  @Nullable Batch produce() {
    Batch batch = toGive == 0 ? null : pull();
    if (batch == null) {
      return null;
    }
    int skipped = (int) Math.min(toSkip, batch.size());
    int given = (int) Math.min(toGive, batch.size() - skipped);
    toSkip -= skipped;
    toGive -= given;
    return batch.slice(skipped, given);
  }
}
