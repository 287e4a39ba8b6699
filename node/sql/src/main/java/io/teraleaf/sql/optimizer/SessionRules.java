package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Places the calls that act on the connection. They stay on its node, where a SLEEP holds up no
 * thread that other queries need.
 */
final class SessionRules {
  private static final Set<String> FUNCTIONS = Set.of("sleep", "last_insert_id");

  private SessionRules() {}

  static boolean needsSession(Plan operator) {
    List<Expression> expressions =
        switch (operator) {
          case Plan.Unary unary -> Plans.expressionsOf(unary);
          case Plan.HashJoin join -> join.residual();
          default -> List.of();
        };
    return expressions.stream()
        .flatMap(Expression::descendants)
        .anyMatch(
            part -> part instanceof Expression.Call call && FUNCTIONS.contains(call.function()));
  }

  /** Rows that a LIMIT drops must have no effect. */
  static Optional<Plan> limitFirst(Plan plan) {
    return plan instanceof Plan.Limit(Plan.Project project, long offset, long count)
            && needsSession(project)
        ? Optional.of(
            new Plan.Project(new Plan.Limit(project.input(), offset, count), project.outputs()))
        : Optional.empty();
  }
}
