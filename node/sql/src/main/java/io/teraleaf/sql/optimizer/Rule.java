package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.plan.Plan;
import java.util.Optional;

/** One rewrite, which keeps the columns and the rows of a plan. */
interface Rule {
  /** The replacement for the top of a plan, or nothing if the rule does not apply there. */
  Optional<Plan> apply(Plan plan);
}
