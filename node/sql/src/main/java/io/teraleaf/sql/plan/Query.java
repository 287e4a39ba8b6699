package io.teraleaf.sql.plan;

import java.util.List;
import java.util.function.Predicate;

/**
 * A plan with the uncorrelated subqueries that must run before it, in order. A subquery has one
 * column and may use the results of those before it.
 */
public record Query(Plan root, List<Subquery> subqueries) {
  /** Whether it or one of its subqueries reads a stored table. */
  public boolean readsTable() {
    return has(Plan.Scan.class::isInstance);
  }

  /** Whether it or one of its subqueries is a locking read. */
  public boolean locksRows() {
    return has(Plan.Lock.class::isInstance);
  }

  private boolean has(Predicate<Plan> test) {
    for (Subquery subquery : subqueries) {
      if (Plans.contains(subquery.plan, test)) {
        return true;
      }
    }
    return Plans.contains(root, test);
  }

  /** A scalar subquery fails if it gives more than one row. */
  public record Subquery(Plan plan, boolean scalar) {}
}
