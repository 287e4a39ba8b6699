package io.teraleaf.sql.plan;

import java.util.List;

/**
 * A plan with the uncorrelated subqueries that must run before it, in order. A subquery has one
 * column and may use the results of those before it.
 */
public record Query(Plan root, List<Subquery> subqueries) {
  /** A scalar subquery fails if it gives more than one row. */
  public record Subquery(Plan plan, boolean scalar) {}
}
