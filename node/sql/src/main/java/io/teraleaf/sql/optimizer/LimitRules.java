package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import java.util.List;
import java.util.Optional;

/** Joins a limit to the sort below it. */
final class LimitRules {
  /** Keeping more rows than this in order costs more than sorting once. */
  private static final long MAX_TOP_ROWS = 1 << 20;

  private LimitRules() {}

  static Optional<Plan> pushBelowProject(Plan plan) {
    return plan
            instanceof Limit(Project(Sort sort, List<Expression> outputs), long offset, long count)
        ? Optional.of(new Project(new Limit(sort, offset, count), outputs))
        : Optional.empty();
  }

  static Optional<Plan> sortOnlyTheTop(Plan plan) {
    if (!(plan instanceof Limit limit && limit.input() instanceof Sort sort)
        || rowsRead(limit) > MAX_TOP_ROWS) {
      return Optional.empty();
    }
    if (limit.count() == 0) {
      return Optional.of(new Limit(sort.input(), 0, 0));
    }
    Plan top = new TopN(sort.input(), sort.keys(), rowsRead(limit));
    return Optional.of(limit.offset() == 0 ? top : new Limit(top, limit.offset(), limit.count()));
  }

  static long rowsRead(Limit limit) {
    return limit.offset() + Math.min(limit.count(), Long.MAX_VALUE - limit.offset());
  }
}
