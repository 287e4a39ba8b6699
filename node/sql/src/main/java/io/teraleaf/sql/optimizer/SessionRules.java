package io.teraleaf.sql.optimizer;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Places the calls that act on the connection. They stay on its node, where a SLEEP holds up no
 * thread that other queries need.
 */
final class SessionRules {
  private static final Set<String> FUNCTIONS =
      Set.of(
          Variable.ASSIGN,
          Variable.READ,
          "sleep",
          "last_insert_id",
          "get_lock",
          "release_lock",
          "release_all_locks",
          "is_free_lock",
          "is_used_lock");

  private SessionRules() {}

  static boolean needsSession(Plan operator) {
    return Plans.ownExpressions(operator).stream().anyMatch(SessionRules::needsSession);
  }

  private static boolean needsSession(Expression expression) {
    return expression
        .descendants()
        .anyMatch(
            part -> part instanceof Expression.Call call && FUNCTIONS.contains(call.function()));
  }

  /** Effects come in the order of the result, unless that order depends on them. */
  static Optional<Plan> sortFirst(Plan plan) {
    if (!(plan instanceof Plan.Sort(Plan.Project project, List<SortColumn> keys))
        || !needsSession(project)
        || keys.stream().anyMatch(key -> needsSession(project.outputs().get(key.column())))) {
      return Optional.empty();
    }
    List<Expression> sorted = new ArrayList<>(Plans.columnsOf(project.input()));
    List<Expression> outputs = new ArrayList<>(project.outputs());
    List<SortColumn> movedKeys = new ArrayList<>();
    for (SortColumn key : keys) {
      Expression value = project.outputs().get(key.column());
      outputs.set(key.column(), new Expression.ColumnRef(sorted.size(), value.type()));
      movedKeys.add(new SortColumn(sorted.size(), key.descending()));
      sorted.add(value);
    }
    Plan sort =
        new Plan.Sort(
            new Plan.Project(project.input(), List.copyOf(sorted)), List.copyOf(movedKeys));
    return Optional.of(new Plan.Project(sort, List.copyOf(outputs)));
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
