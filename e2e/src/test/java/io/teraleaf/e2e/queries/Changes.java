package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.harness.Dice;
import io.teraleaf.e2e.queries.Joins.From;
import java.util.List;

/** Random UPDATE and DELETE statements that pick their rows by joins and subqueries. */
final class Changes {
  private final Dice dice;
  private final Selects selects;

  Changes(Choices choices) {
    this.dice = new Dice(choices);
    this.selects = new Selects(choices);
  }

  Case statement(List<Source> tables) {
    Source table = dice.of(tables);
    // MySQL lets no subquery read the table that is being changed.
    List<Source> others = tables.stream().filter(other -> !other.equals(table)).toList();
    Scope scope = Scope.top(others, dice.between(1, 2));
    From target = selects.joins().aliased(table);
    From from = selects.joins().extended(target, scope, dice.of(List.of(0, 0, 1, 2)));
    String where = selects.where(from, scope);
    String sql;
    if (dice.percent(50)) {
      sql = (from.equals(target) ? "DELETE FROM " : "DELETE t1 FROM ") + from.sql() + where;
    } else {
      String value = selects.terms().term(Sort.INT, target.within(scope), 2);
      sql = "UPDATE " + from.sql() + " SET t1.i2 = COALESCE(" + value + " % 100, 99)" + where;
    }
    return Case.change(sql, table.sql());
  }
}
