package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operator that sees all of its input before it gives a row. */
abstract class BlockingOperator extends Operator {
  private @Nullable BatchStream results;

  BlockingOperator(Plan plan, QueryContext context, List<Operator> inputs) {
    super(plan, context, inputs);
  }

  abstract BatchStream compute();

  @Override
  final @Nullable Batch produce() {
    if (results == null) {
      results = compute();
    }
    return results.next();
  }

  final void forEachInput(Consumer<Batch> action) {
    for (Batch batch = pull(); batch != null; batch = pull()) {
      action.accept(batch);
    }
  }
}
