package io.teraleaf.sql.decorrelation;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A subquery as the outputs of those rows of an uncorrelated plan that pass some conditions. The
 * expressions read the plan's columns and the outer row.
 *
 * @param having given if the subquery is an aggregate without groups. At most one row then passes
 *     the conditions, a row of NULLs stands in if none does, and the row counts if it passes these
 */
record Lifted(
    Plan plan,
    List<Expression> conditions,
    List<Expression> outputs,
    @Nullable List<Expression> having) {
  Lifted(Plan plan, List<Expression> conditions, List<Expression> outputs) {
    this(plan, conditions, outputs, null);
  }

  boolean isOneRow() {
    return having != null;
  }
}
