package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;

/** Gives rows of constants. */
final class ValuesOperator extends BlockingOperator {
  private final Plan.Values values;

  ValuesOperator(Plan.Values plan, QueryContext context) {
    super(plan, context, List.of());
    values = plan;
  }

  @Override
  BatchStream compute() {
    return BatchStream.inRanges(
        values.rows().size(),
        (from, count) -> {
          BatchBuilder rows = new BatchBuilder(values.types(), count);
          values
              .rows()
              .subList(from, from + count)
              .forEach(row -> rows.appendRow(row.stream().map(context::constant).toList()));
          return rows.build();
        });
  }
}
