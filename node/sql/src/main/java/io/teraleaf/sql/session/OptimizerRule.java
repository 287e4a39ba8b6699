package io.teraleaf.sql.session;

import java.util.Locale;

/** The rewrites that a session may switch off. None changes a query's answer. */
public enum OptimizerRule {
  DECORRELATE,
  PUSH_FILTERS,
  IMPLY_CONDITIONS,
  SIMPLIFY_JOINS,
  JOIN_ORDER,
  PRUNE_COLUMNS,
  MERGE_PROJECTIONS,
  TOP_N,
  SIMPLIFY_GROUPS,
  AGGREGATE_EARLY,
  STATISTICS;

  public String sqlName() {
    return name().toLowerCase(Locale.ROOT);
  }
}
