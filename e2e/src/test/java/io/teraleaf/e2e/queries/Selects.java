package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.harness.Dice;
import io.teraleaf.e2e.queries.Joins.From;
import io.teraleaf.e2e.queries.Scope.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random queries with columns of wanted sorts, each of which has one right answer. */
final class Selects {
  /** MySQL takes quadratic time over some frames. */
  private static final int MAX_WINDOW_ROWS = 4000;

  private final Choices choices;
  private final Dice dice;
  private final Terms terms;
  private final Joins joins;
  private int commonTables;

  Selects(Choices choices) {
    this.choices = choices;
    this.dice = new Dice(choices);
    this.terms = new Terms(choices, this);
    this.joins = new Joins(choices, this, terms);
  }

  Terms terms() {
    return terms;
  }

  Joins joins() {
    return joins;
  }

  Case statement(List<Source> sources) {
    Scope scope = Scope.top(sources, dice.of(List.of(0, 1, 1, 1, 1, 2, 2)));
    if (dice.percent(5)) {
      From from = joins.from(scope, dice.between(1, 3));
      return Case.query("SELECT * FROM " + from.sql() + where(from, scope), false);
    }
    List<Sort> sorts = sorts(dice.percent(10) ? List.of(Sort.ROUGH) : List.of());
    String sql = query(sorts, scope, false).sql();
    return hideTies(sorts) && dice.percent(25)
        ? Case.query("(" + sql + ")" + orderByAll(sorts) + choices.perhaps(50, this::limit), true)
        : Case.query(sql, false);
  }

  /** A query within {@code around}, in parentheses. */
  Source derived(Scope around) {
    Source query = query(sorts(List.of(Sort.INT)), around.inner(), true);
    return query.as("(" + query.sql() + ")");
  }

  /** MySQL refuses or mishandles some queries within IN, ANY or ALL, but not as derived tables. */
  String rows(List<Sort> sorts, Scope around) {
    String sql = "(" + query(representatives(sorts), inner(around), true).sql() + ")";
    return Stream.of(" LIMIT ", " OVER ", "INTERSECT", "EXCEPT").anyMatch(sql::contains)
        ? Case.twoSpellings("", "(SELECT * FROM ") + sql + Case.twoSpellings("", " wrapped)")
        : sql;
  }

  /** A subquery of at most one row. */
  String oneRow(List<Sort> sorts, Scope around) {
    Scope scope = inner(around);
    if (hideTies(sorts) && dice.percent(25)) {
      return "(" + block(sorts, scope, false).sql() + orderByAll(sorts) + " LIMIT 1)";
    }
    From from = joins.from(scope, dice.percent(80) ? 1 : 2);
    Scope rows = from.within(scope);
    if (from.identity().size() == 1 && dice.percent(25)) {
      String key = terms.term(Sort.INT, scope.withoutSubqueries(), 1);
      return "(SELECT %s FROM %s WHERE %s = %s)"
          .formatted(items(sorts, rows), from.sql(), from.identity().getFirst(), key);
    }
    Scope group = rows.groupedBy(List.of(), false);
    String items =
        sorts.stream().map(sort -> terms.aggregate(sort, group)).collect(Collectors.joining(", "));
    return "(SELECT " + items + " FROM " + from.sql() + where(from, scope) + having(group) + ")";
  }

  private Scope inner(Scope around) {
    return dice.percent(20) ? around.inner().uncorrelated() : around.inner();
  }

  private Source query(List<Sort> sorts, Scope scope, boolean mayLimit) {
    if (scope.nesting() > 0 && dice.percent(10)) {
      return choices.part(() -> with(sorts, scope, mayLimit), () -> block(sorts, scope, mayLimit));
    }
    return body(sorts, scope, mayLimit);
  }

  private Source body(List<Sort> sorts, Scope scope, boolean mayLimit) {
    if (!dice.percent(15)) {
      return block(sorts, scope, mayLimit);
    }
    Source compound = operand(block(sorts, scope, false));
    for (int operands = dice.between(1, 2); operands > 0; operands--) {
      Source left = compound;
      compound = choices.part(() -> setOperation(left, sorts, scope, mayLimit), () -> left);
    }
    return mayLimit && hideTies(sorts)
        ? compound.as(compound.sql() + choices.perhaps(15, () -> orderByAll(sorts) + limit()))
        : compound;
  }

  private Source setOperation(Source left, List<Sort> sorts, Scope scope, boolean mayLimit) {
    String operator =
        hideTies(sorts)
            ? dice.word("UNION", "UNION", "INTERSECT", "EXCEPT") + dice.word(" ", " ALL ")
            : "UNION ALL ";
    Source right = dice.percent(30) ? body(sorts, scope, mayLimit) : block(sorts, scope, mayLimit);
    return new Source(
        left.sql() + " " + operator + "(" + operand(right).sql() + ")",
        left.columns(),
        left.rows() + right.rows());
  }

  /** MySQL's INTERSECT and EXCEPT take a NULL for a zero if the other side cannot hold NULLs. */
  private static Source operand(Source query) {
    String nulls = String.join(", ", Collections.nCopies(query.columns().size(), "NULL"));
    return query.as(
        Case.twoSpellings("", "((")
            + query.sql()
            + Case.twoSpellings("", ") UNION ALL SELECT " + nulls + " FROM DUAL WHERE FALSE)"));
  }

  private Source with(List<Sort> sorts, Scope scope, boolean mayLimit) {
    String name = "common" + ++commonTables;
    Scope apart = scope.uncorrelated();
    boolean recursive = dice.percent(35);
    Source common = recursive ? recursion(name, apart.inner()) : derived(apart);
    Source query = body(sorts, scope.withSource(common.as(name)), mayLimit);
    return query.as(
        "WITH %s%s AS %s %s"
            .formatted(recursive ? "RECURSIVE " : "", name, common.sql(), query.sql()));
  }

  /** Its first column counts the rounds. */
  private Source recursion(String name, Scope scope) {
    From seed = joins.aliased(joins.table(scope, 1000));
    String anchor =
        "SELECT 0 AS i, CAST(%s AS SIGNED) AS i2 FROM %s%s"
            .formatted(terms.term(Sort.INT, seed.within(scope), 1), seed.sql(), where(seed, scope));
    From previous = joins.aliased(new Source(name, List.of("i", "i2"), seed.rows()));
    String round = previous.columns().getFirst().sql();
    String from = previous.sql();
    List<Column> columns = previous.columns();
    long fanOut = 1;
    if (dice.percent(50)) {
      From edges = joins.aliased(joins.table(scope, 2000));
      from += " JOIN " + edges.sql() + " ON " + terms.link(columns, edges.columns());
      columns = Scope.both(columns, edges.columns());
      fanOut = Math.max(1, edges.rows());
    }
    long rows = Math.max(1, seed.rows()) * (1 + fanOut + fanOut * fanOut);
    Scope step = scope.reading(columns, List.of(), rows);
    String sql =
        "(%s UNION %sSELECT %s + 1, %s FROM %s WHERE %s < 2%s)"
            .formatted(
                anchor,
                dice.word("", "ALL "),
                round,
                terms.term(Sort.INT, step, 1),
                from,
                round,
                choices.perhaps(30, () -> " AND " + terms.condition(step, 1)));
    return new Source(sql, List.of("i", "i2"), rows);
  }

  private Source block(List<Sort> sorts, Scope scope, boolean mayLimit) {
    List<String> names = Sort.columnNames(sorts);
    if (dice.percent(2)) {
      return new Source("SELECT " + items(sorts, scope), names, 1);
    }
    boolean isTop = scope.outer().isEmpty() && scope.rows() == 1;
    From from = joins.from(scope, dice.of(isTop ? List.of(1, 1, 2, 2, 3, 4) : List.of(1, 1, 1, 2)));
    String clauses = " FROM " + from.sql() + where(from, scope);
    Scope rows = from.within(scope);
    Groups groups =
        dice.percent(30)
            ? choices.part(() -> groups(sorts, rows), () -> new Groups("", rows, null))
            : new Groups("", rows, null);
    // MySQL may compute an expression of a rolled-up key and an aggregate from the wrong row.
    boolean rollsUp = groups.sql().contains("ROLLUP");
    boolean suitsWindows = rows.rows() < MAX_WINDOW_ROWS && !rollsUp;
    Scope output = groups.scope().withWindows(dice.percent(18) && suitsWindows);
    String items = items(sorts, output, groups.firstItem(), rollsUp ? 0 : 2);
    // Under DISTINCT, MySQL may take the wrong branch of a CASE of aggregates.
    boolean suitsDistinct =
        hideTies(sorts) && (output.grouped() == null || !items.contains("CASE"));
    boolean distinct = suitsDistinct && dice.percent(12);
    String sql =
        "SELECT "
            + (distinct ? choices.perhaps(100, () -> "DISTINCT ") : "")
            + items
            + clauses
            + groups.sql();
    if (mayLimit) {
      sql += choices.perhaps(15, () -> top(sorts, distinct ? scope : groups.scope()));
    }
    return new Source(sql, names, from.rows() + (groups.sql().isEmpty() ? 0 : 2));
  }

  /** {@code firstItem} is what the first selected column must be, if anything. */
  private record Groups(String sql, Scope scope, String firstItem) {}

  private Groups groups(List<Sort> sorts, Scope rows) {
    List<Column> keys =
        dice.several(0, 3, () -> terms.key(terms.presentSort(rows), rows)).stream()
            .distinct()
            .flatMap(key -> rows.columns().stream().filter(column -> column.sql().equals(key)))
            .map(column -> new Column(column.sql(), column.sort().representative()))
            .toList();
    List<String> texts = keys.stream().map(Column::sql).toList();
    if (sorts.getFirst().hidesTies() && dice.percent(15)) {
      String key = terms.term(sorts.getFirst(), rows.uncorrelated(), 2);
      Scope scope = rows.groupedBy(keys, false);
      String list = String.join(", ", Scope.both(List.of("1"), texts));
      return new Groups(" GROUP BY " + list + having(scope), scope, key);
    }
    if (keys.isEmpty()) {
      Scope scope = rows.groupedBy(keys, false);
      return new Groups(having(scope), scope, terms.aggregate(sorts.getFirst(), scope));
    }
    String list = " GROUP BY " + String.join(", ", texts);
    if (dice.percent(25)) {
      Scope scope = rows.groupedBy(keys, false).withoutSubqueries();
      String level = "GROUPING(" + dice.of(texts) + ")";
      boolean showsLevel = sorts.getFirst() == Sort.INT && dice.percent(30);
      return new Groups(list + " WITH ROLLUP" + having(scope), scope, showsLevel ? level : null);
    }
    Scope scope = rows.groupedBy(keys, true);
    return new Groups(list + having(scope), scope, null);
  }

  private String having(Scope groups) {
    return choices.perhaps(25, () -> " HAVING " + terms.condition(groups, 1));
  }

  String where(From from, Scope scope) {
    Scope rows = from.within(scope);
    List<String> conditions =
        Stream.of(
                choices.perhaps(
                    scope.outer().isEmpty() ? 0 : 70,
                    () -> terms.link(from.columns(), scope.outer())),
                choices.perhaps(
                    from.names().isEmpty() ? 8 : 0,
                    () -> terms.link(from.columns(), from.columns())),
                choices.perhaps(45, () -> terms.condition(rows, 2)),
                choices.perhaps(5, () -> terms.condition(rows, 1)))
            .filter(condition -> !condition.isEmpty())
            .toList();
    return conditions.isEmpty()
        ? ""
        : " WHERE " + String.join(dice.percent(90) ? " AND " : " OR ", conditions);
  }

  private String items(List<Sort> sorts, Scope scope) {
    return items(sorts, scope, null, 2);
  }

  private String items(List<Sort> sorts, Scope scope, String first, int depth) {
    List<String> names = Sort.columnNames(sorts);
    StringJoiner items = new StringJoiner(", ");
    for (int i = 0; i < sorts.size(); i++) {
      String item = i == 0 && first != null ? first : terms.term(sorts.get(i), scope, depth);
      items.add(item + " AS " + names.get(i));
    }
    return items.toString();
  }

  private String top(List<Sort> sorts, Scope scope) {
    if (!scope.identity().isEmpty() && dice.percent(60)) {
      String key = terms.key(terms.presentSort(scope), scope) + dice.word("", " DESC");
      return " ORDER BY " + key + ", " + String.join(", ", scope.identity()) + limit();
    }
    return hideTies(sorts) ? orderByAll(sorts) + limit() : "";
  }

  private String orderByAll(List<Sort> sorts) {
    List<String> keys = new ArrayList<>();
    for (int position = 1; position <= sorts.size(); position++) {
      keys.add(position + dice.word("", " DESC"));
    }
    Collections.shuffle(keys, choices);
    return " ORDER BY " + String.join(", ", keys);
  }

  private String limit() {
    return " LIMIT "
        + dice.word("0", "1", "1", "1", "2", "2", "3", "3", "5", "9")
        + dice.word("", "", " OFFSET 1");
  }

  private List<Sort> sorts(List<Sort> first) {
    return Scope.both(first, dice.several(first.isEmpty() ? 1 : 0, 3, () -> Sort.any(dice)));
  }

  private static List<Sort> representatives(List<Sort> sorts) {
    return sorts.stream().map(Sort::representative).toList();
  }

  private static boolean hideTies(List<Sort> sorts) {
    return sorts.stream().allMatch(Sort::hidesTies);
  }
}
