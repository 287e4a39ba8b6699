package io.teraleaf.e2e.queries;

import java.util.List;
import java.util.stream.Stream;

/**
 * What an expression may use.
 *
 * @param outer the columns of the queries around this one
 * @param identity columns that tell the rows apart; empty if none are known to
 * @param rows a bound on how often the expression is evaluated, which keeps queries quick
 * @param nesting how many more levels of queries may follow
 * @param grouped the rows that aggregates read; null if there can be none
 */
record Scope(
    List<Source> sources,
    List<Column> columns,
    List<Column> outer,
    List<String> identity,
    long rows,
    int nesting,
    Scope grouped,
    boolean allowsWindows) {
  private static final int MAX_SUBQUERY_RUNS = 400;

  record Column(String sql, Sort sort) {}

  static Scope top(List<Source> sources, int nesting) {
    return new Scope(sources, List.of(), List.of(), List.of(), 1, nesting, null, false);
  }

  static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  boolean allowsSubqueries() {
    return nesting > 0 && rows <= MAX_SUBQUERY_RUNS;
  }

  /** Of a query within this one, before its FROM. */
  Scope inner() {
    return new Scope(
        sources, List.of(), both(outer, columns), List.of(), rows, nesting - 1, null, false);
  }

  Scope reading(List<Column> visible, List<String> newIdentity, long rowsRead) {
    return new Scope(
        sources, visible, outer, newIdentity, rows * Math.max(1, rowsRead), nesting, null, false);
  }

  Scope groupedBy(List<Column> keys, boolean keysTellApart) {
    List<String> names = keysTellApart ? keys.stream().map(Column::sql).toList() : List.of();
    return new Scope(sources, keys, outer, names, rows, nesting, this, false);
  }

  Scope withSource(Source source) {
    // Repeated, so that it is likely to be read.
    List<Source> more = both(sources, List.of(source, source, source));
    return new Scope(more, columns, outer, identity, rows, nesting, grouped, allowsWindows);
  }

  Scope withWindows(boolean allowed) {
    return new Scope(sources, columns, outer, identity, rows, nesting, grouped, allowed);
  }

  Scope uncorrelated() {
    return new Scope(sources, columns, List.of(), identity, rows, nesting, grouped, allowsWindows);
  }

  Scope withoutSubqueries() {
    return new Scope(sources, columns, outer, identity, rows, 0, grouped, allowsWindows);
  }
}
