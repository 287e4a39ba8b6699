package io.teraleaf.server.write;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.CheckConstraint;
import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.load.RowExpression;
import io.teraleaf.execution.load.StrictEvaluator;
import java.util.ArrayList;
import java.util.List;

/** Tests rows against a table's CHECK constraints. For one thread at a time. */
final class Checks {
  private record Check(CheckConstraint constraint, RowExpression condition) {}

  private final List<Check> checks = new ArrayList<>(0);

  Checks(TableSchema table, StrictEvaluator.Engine engine, WriteContext context) {
    for (CheckConstraint check : table.constraints().checks()) {
      if (check.enforced()) {
        StoredExpression condition = check.condition();
        String column = condition.columns().isEmpty() ? "" : condition.columns().getFirst();
        checks.add(
            new Check(
                check, new RowExpression(table, condition, column, engine, context.evaluation())));
      }
    }
  }

  boolean isEmpty() {
    return checks.isEmpty();
  }

  /** Fails for the first row that breaks one. */
  void require(Batch rows) {
    if (!checks.isEmpty()) {
      Faults faults = new Faults(rows.size());
      test(rows, faults);
      faults.throwFirst();
    }
  }

  void test(Batch rows, Faults faults) {
    for (Check check : checks) {
      LongVector truths = evaluate(check, rows);
      SqlException violation = null;
      for (int row = 0; row < rows.size(); row++) {
        if (truths.values()[row] == 0 && !truths.isNull(row)) {
          if (violation == null) {
            violation = check.constraint.violation();
          }
          faults.add(row, violation);
        }
      }
    }
  }

  private static LongVector evaluate(Check check, Batch rows) {
    try {
      return (LongVector) check.condition.evaluate(rows);
    } catch (RejectedValue rejected) {
      throw new SqlException(
          rejected.code(),
          rejected.getMessage() + " in check constraint '" + check.constraint.name() + "'");
    }
  }
}
