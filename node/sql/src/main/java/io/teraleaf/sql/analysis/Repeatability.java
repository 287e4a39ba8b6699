package io.teraleaf.sql.analysis;

import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;

/** Whether a plan may be run more often, or less, than the query says. */
public final class Repeatability {
  private Repeatability() {}

  /** Whether running it locks rows, or calls a function that is random or has an effect. */
  public static boolean hasEffects(Plan plan) {
    return !(plan instanceof Plan.Shared)
        && (plan instanceof Plan.Lock
            || !Expressions.areDeterministic(Plans.ownExpressions(plan))
            || Plans.inputsOf(plan).stream().anyMatch(Repeatability::hasEffects));
  }

  /** Whether two runs within a statement are sure to give the very same rows. */
  public static boolean givesTheSameRows(Plan plan) {
    return !hasEffects(plan) && !Plans.contains(plan, Repeatability::dependsOnOrder);
  }

  private static boolean dependsOnOrder(Plan operator) {
    return switch (operator) {
      case Plan.Limit _, Plan.TopN _, Plan.Window _, Plan.Recursive _ -> true;
      // A group shows whichever of its equal strings came first.
      case Plan.Aggregate aggregate ->
          !aggregate.types().stream().allMatch(Conditions::isExactlyCompared)
              || aggregate.calls().stream().anyMatch(Repeatability::dependsOnOrder);
      default -> false;
    };
  }

  private static boolean dependsOnOrder(AggregateCall call) {
    return switch (call.kind()) {
      case COUNT, MERGE_COUNTS, MIN, MAX -> false;
      case SUM -> call.type().isFloating();
      default -> true;
    };
  }
}
