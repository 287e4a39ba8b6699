package io.teraleaf.sql.plan;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.Variable;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * A plan with the uncorrelated subqueries that must run before it, in order. A subquery has one
 * column and may use the results of those before it.
 */
public record Query(Plan root, List<Subquery> subqueries) {
  private static final Set<String> WITH_EFFECTS =
      Set.of(Variable.ASSIGN, "last_insert_id", "get_lock", "release_lock", "release_all_locks");

  /** Whether it or one of its subqueries reads a stored table. */
  public boolean readsTable() {
    return has(Plan.Scan.class::isInstance);
  }

  /** Whether it or one of its subqueries is a locking read. */
  public boolean locksRows() {
    return has(Plan.Lock.class::isInstance);
  }

  /** Whether it leaves something behind: a lock, the release of one, or a value in the session. */
  public boolean hasEffects() {
    return locksRows()
        || has(operator ->
            Plans.ownExpressions(operator).stream().anyMatch(Query::callsFunctionWithEffects));
  }

  private static boolean callsFunctionWithEffects(Expression expression) {
    return expression.contains(
        part -> part instanceof Expression.Call call && WITH_EFFECTS.contains(call.function()));
  }

  private boolean has(Predicate<Plan> test) {
    for (Subquery subquery : subqueries) {
      if (Plans.contains(subquery.plan, test)) {
        return true;
      }
    }
    return Plans.contains(root, test);
  }

  /** If one that is used as a scalar gives two rows, the first row that needs its value fails. */
  public record Subquery(Plan plan) {}
}
