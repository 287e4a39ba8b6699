package io.teraleaf.execution.join;

import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The AND of some terms over a join's two sides, prepared for one thread. */
final class PairCondition {
  private final List<Integer> columns;
  private final Projection condition;
  private int[] passed = {};

  private PairCondition(
      Expression all, QueryContext context, Recorder recorder, OperatorStats stats) {
    columns = all.inputColumns();
    condition =
        new Projection(List.of(Plans.renumbered(all, columns::indexOf)), context, recorder, stats);
  }

  /** Null if there are no terms. */
  static @Nullable PairCondition of(
      List<Expression> terms, QueryContext context, Recorder recorder, OperatorStats stats) {
    if (terms.isEmpty()) {
      return null;
    }
    Expression all = terms.size() == 1 ? terms.getFirst() : new Expression.And(terms);
    return new PairCondition(all, context, recorder, stats);
  }

  /** Keeps the pairs for which it is true. */
  void filter(Pairs pairs) {
    if (passed.length < pairs.count) {
      passed = new int[pairs.probeRows.length];
    }
    if (pairs.count > 0) {
      pairs.keep(passed, condition.trueRows(pairs.values(columns), passed));
    }
  }

  LongVector evaluate(Pairs pairs) {
    return (LongVector) condition.evaluate(pairs.values(columns)).column(0);
  }
}
