package io.teraleaf.e2e.differential;

import io.teraleaf.e2e.harness.Dice;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Random single-table queries. Wherever there is a LIMIT, the ORDER BY leaves no tie that shows.
 */
final class RandomQueries {
  private final Dice dice;
  private final RandomExpressions expressions;

  RandomQueries(Dice dice, List<Term> columns) {
    this.dice = dice;
    this.expressions = new RandomExpressions(dice, columns);
  }

  static Query wholeTable(List<Term> columns) {
    return new Query("SELECT * FROM t ORDER BY id", kinds(columns), true, true);
  }

  Query next() {
    return switch (dice.below(10)) {
      case 0, 1 -> rows();
      case 2 -> distinctRows();
      case 3, 4, 5 -> totals();
      default -> groups();
    };
  }

  private Query rows() {
    List<Term> outputs =
        dice.several(1, 4, () -> dice.percent(10) ? quotient() : expressions.anyTerm(3));
    List<String> order = new ArrayList<>(dice.several(0, 2, () -> shallowTerm() + direction()));
    order.add("id" + direction());
    String sql = select("", outputs) + " ORDER BY " + String.join(", ", order) + limit();
    return new Query(sql, kinds(outputs), true, false);
  }

  private Query distinctRows() {
    List<Term> outputs = dice.several(1, 3, this::shallowTerm);
    return finish(select("DISTINCT ", outputs), outputs, List.of(), outputs.size());
  }

  private Query totals() {
    List<Term> outputs = dice.several(1, 4, this::aggregate);
    return new Query(select("", outputs), kinds(outputs), true, false);
  }

  private Query groups() {
    List<Term> keys = dice.several(1, dice.percent(65) ? 1 : 3, this::shallowTerm);
    List<Term> outputs = new ArrayList<>(keys);
    outputs.addAll(dice.several(1, dice.percent(50) ? 1 : 4, this::aggregate));
    // MySQL 9.6 then makes a group of each row whose TIME is NULL.
    if (kinds(keys).contains(Kind.TIME) && outputs.toString().contains("DISTINCT")) {
      return groups();
    }
    List<String> grouping =
        IntStream.range(0, keys.size())
            .mapToObj(i ->
                keys.get(i).sql().matches("\\w+") && dice.percent(60)
                    ? keys.get(i).sql()
                    : reference(i))
            .toList();
    String sql = select("", outputs) + " GROUP BY " + String.join(", ", grouping) + having();
    int last = outputs.size() - 1;
    // MySQL orders averages by more digits than it shows.
    boolean ranks = !outputs.get(last).sql().startsWith("AVG") && dice.percent(60);
    return finish(
        sql, outputs, ranks ? List.of(reference(last) + direction()) : List.of(), keys.size());
  }

  /** The first {@code keyCount} outputs tell all rows apart. */
  private Query finish(String sql, List<Term> outputs, List<String> leadingOrder, int keyCount) {
    if (dice.percent(20)) {
      return new Query(sql, kinds(outputs), false, false);
    }
    List<String> order = new ArrayList<>(leadingOrder);
    IntStream.range(0, keyCount).forEach(i -> order.add(reference(i) + direction()));
    String ordered =
        sql + " ORDER BY " + String.join(", ", order) + (dice.percent(80) ? limit() : "");
    return new Query(ordered, kinds(outputs), true, false);
  }

  private String select(String quantifier, List<Term> outputs) {
    String items =
        IntStream.range(0, outputs.size())
            .mapToObj(i -> outputs.get(i) + " AS r" + (i + 1))
            .collect(Collectors.joining(", "));
    String filter = dice.percent(70) ? " WHERE " + expressions.condition(dice.between(0, 2)) : "";
    return "SELECT " + quantifier + items + " FROM t" + filter;
  }

  private String having() {
    if (dice.percent(75)) {
      return "";
    }
    Term number = expressions.exactNumber(0);
    return dice.percent(50)
        ? " HAVING COUNT(*)" + expressions.comparison() + dice.between(1, 20)
        : " HAVING "
            + dice.word("MIN(", "MAX(", "SUM(")
            + number
            + ")"
            + expressions.comparison()
            + dice.of(number.samples());
  }

  private Term aggregate() {
    int depth = dice.percent(70) ? 0 : 2;
    Term any = expressions.anyTerm(depth);
    Term number =
        dice.percent(15)
            ? expressions.term(Kind.ROUND_DOUBLE, depth)
            : expressions.exactNumber(depth);
    Kind sumKind = number.kind() == Kind.ROUND_DOUBLE ? Kind.ROUND_DOUBLE : Kind.DECIMAL;
    return switch (dice.below(10)) {
      case 0, 1 -> Term.smallInteger("COUNT(*)", 6);
      case 2 -> Term.smallInteger("COUNT(" + any + ")", 6);
      case 3 -> Term.smallInteger("COUNT(DISTINCT " + any + ")", 6);
      case 4, 5 -> any.as(dice.word("MIN(", "MAX(") + any + ")");
      case 6 -> Term.of("AVG(" + expressions.term(number.kind(), 0) + ")", sumKind, List.of());
      default ->
          Term.of((dice.percent(10) ? "SUM(DISTINCT " : "SUM(") + number + ")", sumKind, List.of());
    };
  }

  /** Only ever shown: inside an expression, MySQL's quotient has more digits than its type. */
  private Term quotient() {
    return Term.of(
        expressions.exactNumber(0) + " / " + expressions.exactNumber(0), Kind.DECIMAL, List.of());
  }

  private Term shallowTerm() {
    return expressions.anyTerm(dice.percent(65) ? 0 : 2);
  }

  /** An output by its alias or its ordinal. */
  private String reference(int index) {
    return dice.word("r", "") + (index + 1);
  }

  private String direction() {
    return dice.word("", " DESC");
  }

  private String limit() {
    return " LIMIT "
        + dice.of(List.of(1, 10, 10, 100, 3000))
        + (dice.percent(20) ? " OFFSET " + dice.below(50) : "");
  }

  private static List<Kind> kinds(List<Term> terms) {
    return terms.stream().map(Term::kind).toList();
  }
}
