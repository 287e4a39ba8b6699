package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.Optional;

/** Removes projections. */
final class ProjectRules {
  private ProjectRules() {}

  static Optional<Plan> mergeIntoJoin(Plan plan) {
    if (!(plan instanceof Project(HashJoin join, List<Expression> outputs))
        || !outputs.stream().allMatch(ColumnRef.class::isInstance)) {
      return Optional.empty();
    }
    List<Integer> columns =
        outputs.stream().map(output -> join.columns().get(((ColumnRef) output).index())).toList();
    return Optional.of(join.withColumns(columns));
  }

  static Optional<Plan> removeIdentity(Plan plan) {
    return plan instanceof Project(Plan input, List<Expression> outputs)
            && outputs.equals(Plans.columnsOf(input))
        ? Optional.of(input)
        : Optional.empty();
  }

  /**
   * A projection or an aggregate computes what it needs itself; so an aggregate sits on its scan.
   */
  static Optional<Plan> inlineIntoReader(Plan plan) {
    if (!(plan instanceof Unary reader && reader.input() instanceof Project project)
        || !(reader instanceof Project || reader instanceof Aggregate)) {
      return Optional.empty();
    }
    Inlining inlining = new Inlining(project);
    List<Expression> expressions = Plans.expressionsOf(reader);
    return inlining.staysSmall(expressions) && !inlining.repeatsRandomness(expressions)
        ? Optional.of(
            Plans.withInput(Plans.mapExpressions(reader, inlining::apply), project.input()))
        : Optional.empty();
  }
}
