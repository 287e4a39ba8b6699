package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.NamedRows;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;

/** Reads the rows of a shared table, or those of a recursion's round before. */
final class KeptRowsOperator extends BlockingOperator {
  private KeptRowsOperator(Plan plan, QueryContext context, List<Operator> inputs) {
    super(plan, context, inputs);
  }

  /** The input is read only if no other reader of the table has come first. */
  static Operator of(Plan.Shared plan, Operator input, QueryContext context) {
    return new KeptRowsOperator(plan, context, List.of(input));
  }

  static Operator of(Plan.Previous plan, QueryContext context) {
    return new KeptRowsOperator(plan, context, List.of());
  }

  @Override
  BatchStream compute() {
    NamedRows named = context.namedRows();
    return plan instanceof Plan.Shared shared
        ? named.shared(shared.id(), stats, rows -> forEachInput(rows::add)).read()
        : named.previous(((Plan.Previous) plan).id()).read();
  }
}
