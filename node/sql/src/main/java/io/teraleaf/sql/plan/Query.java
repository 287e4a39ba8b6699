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

  /** If one that is used as a scalar gives two rows, the first row that needs its value fails. */
  public record Subquery(Plan plan) {}
}
