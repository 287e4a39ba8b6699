package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.harness.Dice;
import io.teraleaf.e2e.queries.Scope.Column;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random FROM clauses. */
final class Joins {
  /** Bounds the pairs of rows that a query tries if no condition is pushed down. */
  private static final long MAX_PAIRS = 25_000;

  private final Choices choices;
  private final Dice dice;
  private final Selects selects;
  private final Terms terms;
  private int aliases;

  /** {@code names} are those of a single table's columns, and empty for a join. */
  record From(
      String sql, List<Column> columns, List<String> names, List<String> identity, long rows) {
    Scope within(Scope scope) {
      return scope.reading(columns, identity, rows);
    }
  }

  Joins(Choices choices, Selects selects, Terms terms) {
    this.choices = choices;
    this.dice = new Dice(choices);
    this.selects = selects;
    this.terms = terms;
  }

  From from(Scope scope, int tables) {
    return extended(factor(scope, 1), scope, tables - 1);
  }

  From extended(From first, Scope scope, int joins) {
    From from = first;
    for (int joined = 0; joined < joins; joined++) {
      From left = from;
      from = choices.part(() -> join(left, scope), () -> left);
    }
    return from;
  }

  From aliased(Source source) {
    String alias = "t" + ++aliases;
    return new From(
        source.sql() + " " + alias,
        source.columns().stream()
            .map(name -> new Column(alias + "." + name, Sort.ofColumn(name).orElseThrow()))
            .toList(),
        source.columns(),
        source.columns().contains("id") ? List.of(alias + ".id") : List.of(),
        source.rows());
  }

  Source table(Scope scope, long rowsSoFar) {
    long room = MAX_PAIRS / Math.max(1, scope.rows() * rowsSoFar);
    List<Source> small = scope.sources().stream().filter(table -> table.rows() <= room).toList();
    return small.isEmpty()
        ? Collections.min(scope.sources(), Comparator.comparingLong(Source::rows))
        : dice.of(small);
  }

  private From factor(Scope scope, long rowsSoFar) {
    Source table = table(scope, rowsSoFar);
    Scope beside = scope.reading(List.of(), List.of(), rowsSoFar);
    if (dice.percent(5)) {
      return aliased(choices.part(() -> fullJoin(beside).orElse(table), () -> table));
    }
    return aliased(
        scope.nesting() > 0 && dice.percent(22)
            ? choices.part(() -> selects.derived(beside), () -> table)
            : table);
  }

  /** MySQL has no FULL JOIN, and gets a union of two outer joins. */
  private Optional<Source> fullJoin(Scope scope) {
    From left = aliased(table(scope, 20));
    From right = aliased(table(scope, left.rows()));
    if (left.identity().isEmpty()) {
      return Optional.empty();
    }
    List<Column> both = Scope.both(left.columns(), right.columns());
    long rows = (left.rows() + 1) * (right.rows() + 1);
    Scope pairs = scope.reading(both, List.of(), rows).withoutSubqueries();
    String on = "JOIN " + right.sql() + " ON " + condition(left, right, pairs);
    List<Column> kept =
        Scope.both(
            List.of(left.columns().get(1), right.columns().getFirst()),
            dice.several(0, 3, () -> dice.of(both)));
    List<String> names = Sort.columnNames(kept.stream().map(Column::sort).toList());
    String select =
        IntStream.range(0, kept.size())
            .mapToObj(i -> kept.get(i).sql() + " AS " + names.get(i))
            .collect(Collectors.joining(", ", "SELECT ", " FROM " + left.sql()));
    String union =
        "%1$s LEFT %2$s UNION ALL %1$s RIGHT %2$s WHERE %3$s IS NULL"
            .formatted(select, on, left.identity().getFirst());
    return Optional.of(
        new Source("(" + Case.twoSpellings(select + " FULL " + on, union) + ")", names, rows));
  }

  private From join(From left, Scope scope) {
    boolean lateral = left.within(scope).allowsSubqueries() && dice.percent(8);
    From right;
    if (lateral) {
      Source derived = selects.derived(left.within(scope));
      right = aliased(derived.as("LATERAL " + derived.sql()));
    } else if (dice.percent(12)) {
      From nested = from(scope.reading(List.of(), List.of(), left.rows()), 2);
      right =
          new From(
              "(" + nested.sql() + ")",
              nested.columns(),
              List.of(),
              nested.identity(),
              nested.rows());
    } else {
      right = factor(scope, left.rows());
    }
    boolean identified = !left.identity().isEmpty() && !right.identity().isEmpty();
    From pairs =
        new From(
            "",
            Scope.both(left.columns(), right.columns()),
            List.of(),
            identified ? Scope.both(left.identity(), right.identity()) : List.of(),
            Math.max(1, left.rows()) * Math.max(1, right.rows()));
    String kind =
        dice.word(
            " JOIN ", " JOIN ", " LEFT JOIN ", " LEFT JOIN ", lateral ? " JOIN " : " RIGHT JOIN ");
    String sql = left.sql() + joining(kind, left, right, pairs.within(scope));
    return new From(sql, pairs.columns(), List.of(), pairs.identity(), pairs.rows());
  }

  private String joining(String kind, From left, From right, Scope scope) {
    List<String> common = left.names().stream().filter(right.names()::contains).toList();
    if (!common.isEmpty() && dice.percent(15)) {
      return common.size() <= 2 && dice.percent(50)
          ? " NATURAL" + kind + right.sql()
          : kind + right.sql() + " USING (" + dice.of(common) + ")";
    }
    if (dice.percent(6)) {
      return " CROSS JOIN " + right.sql() + " ON TRUE";
    }
    return kind + right.sql() + " ON " + condition(left, right, scope);
  }

  private String condition(From left, From right, Scope scope) {
    Scope visible = dice.percent(25) ? scope : scope.withoutSubqueries();
    if (dice.percent(15)) {
      return terms.condition(visible, 2);
    }
    return terms.link(left.columns(), right.columns())
        + choices.perhaps(8, () -> " AND " + terms.link(left.columns(), right.columns()))
        + choices.perhaps(
            30, () -> dice.word(" AND ", " AND ", " OR ") + terms.condition(visible, 1));
  }
}
