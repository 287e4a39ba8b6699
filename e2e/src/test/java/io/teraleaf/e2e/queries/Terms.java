package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.harness.Dice;
import io.teraleaf.e2e.queries.Scope.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Random expressions of a wanted sort, from {@code queries.grammar}. There {@code $} stands for one
 * sort throughout a form: the wanted one, or in a test any.
 */
final class Terms {
  static final Grammar GRAMMAR = new Grammar("queries.grammar");

  private static final Pattern TYPED_KEY = Pattern.compile("\\{COLUMN (\\w+)}");

  private final Choices choices;
  private final Dice dice;
  private final Selects selects;

  Terms(Choices choices, Selects selects) {
    this.choices = choices;
    this.dice = new Dice(choices);
    this.selects = selects;
  }

  String term(Sort sort, Scope scope, int depth) {
    if (depth <= 0 || (sort != Sort.ROUGH && dice.percent(50))) {
      return leaf(sort, scope);
    }
    return choices.part(() -> compound(sort, scope, depth - 1), () -> columnOrLiteral(sort, scope));
  }

  String condition(Scope scope, int depth) {
    return choices.part(
        () -> {
          String rule =
              depth > 0 && dice.percent(35)
                  ? "LOGIC"
                  : scope.allowsSubqueries() && dice.percent(35) ? "SUBQUERY_TEST" : "TEST";
          return expand(rule, presentSort(scope), scope, depth - 1);
        },
        () -> dice.percent(75) ? "TRUE" : "FALSE");
  }

  /** Compares a column of one side with one of the other, most often for equality. */
  String link(List<Column> left, List<Column> right) {
    Sort sort = Sort.any(dice).representative();
    for (Sort tried : List.of(sort, Sort.INT, Sort.LOOSE, Sort.DECIMAL)) {
      List<Column> first = of(tried, left);
      boolean mixes = tried == Sort.INT && dice.percent(15);
      List<Column> second =
          of(mixes ? dice.of(List.of(Sort.BIG, Sort.DECIMAL, Sort.DOUBLE)) : tried, right);
      if (!first.isEmpty() && !second.isEmpty()) {
        String operator = dice.percent(80) ? " = " : dice.word(" <=> ", " < ", " >= ", " <> ");
        String offset = tried == Sort.INT && !mixes && dice.percent(10) ? " + 1" : "";
        return dice.of(first).sql() + operator + dice.of(second).sql() + offset;
      }
    }
    return "TRUE";
  }

  String aggregate(Sort sort, Scope scope) {
    return expand(sort + "_AGGREGATE", sort, scope.grouped(), 1);
  }

  /** Mostly the sort of one of the columns, so that few terms are constant. */
  Sort presentSort(Scope scope) {
    Sort sort = Sort.any(dice);
    return scope.columns().isEmpty() || !of(sort, scope.columns()).isEmpty()
        ? sort
        : dice.of(scope.columns()).sort();
  }

  /** An expression for GROUP BY or ORDER BY, where a bare number would be a position. */
  String key(Sort sort, Scope scope) {
    List<Column> columns = of(sort, scope.columns());
    return columns.isEmpty() ? "COALESCE(" + literal(sort) + ")" : dice.of(columns).sql();
  }

  private String compound(Sort sort, Scope scope, int depth) {
    if (sort != Sort.ROUGH && scope.allowsSubqueries() && dice.percent(25)) {
      return selects.oneRow(List.of(sort), scope);
    }
    return expand(
        sort != Sort.ROUGH && dice.percent(30) ? "CHOICE" : sort.name(), sort, scope, depth);
  }

  private String leaf(Sort sort, Scope scope) {
    if (scope.allowsWindows() && dice.percent(60)) {
      List<String> rules = new ArrayList<>(List.of(sort + "_WINDOW"));
      if (!scope.identity().isEmpty()) {
        Collections.addAll(rules, sort + "_ROW_WINDOW", "NEIGHBOUR");
      }
      rules.removeIf(rule -> !GRAMMAR.has(rule));
      if (!rules.isEmpty()) {
        Scope inside = scope.withWindows(false).withoutSubqueries().uncorrelated();
        return choices.part(() -> expand(dice.of(rules), sort, inside, 1), () -> literal(sort));
      }
    }
    if (scope.grouped() != null && (of(sort, scope.columns()).isEmpty() || dice.percent(50))) {
      return choices.part(() -> aggregate(sort, scope), () -> literal(sort));
    }
    return dice.percent(8) ? literal(sort) : columnOrLiteral(sort, scope);
  }

  private String columnOrLiteral(Sort sort, Scope scope) {
    List<Column> own = of(sort, scope.columns());
    List<Column> outer = of(sort, scope.outer());
    List<Column> columns = !outer.isEmpty() && (own.isEmpty() || dice.percent(15)) ? outer : own;
    return columns.isEmpty() ? literal(sort) : dice.of(columns).sql();
  }

  private String literal(Sort sort) {
    return expand(sort + "_LITERAL", sort, null, 0);
  }

  private String expand(String rule, Sort sort, Scope scope, int depth) {
    List<String> forms = GRAMMAR.forms(rule).stream().filter(form -> hasKeys(form, scope)).toList();
    String form = rule.endsWith("_LITERAL") ? choices.literal(forms) : dice.of(forms);
    // An aggregate of outer columns alone would belong to the outer query.
    Scope visible = rule.endsWith("_AGGREGATE") ? scope.uncorrelated() : scope;
    return Grammar.fill(
        form.replace("$", sort.name()),
        dice,
        symbol -> symbol(symbol, sort, symbol.startsWith("OUTER") ? scope : visible, depth));
  }

  /** MySQL forgets the order of a window, and with it the frame, if its key is a constant. */
  private static boolean hasKeys(String form, Scope scope) {
    return TYPED_KEY
        .matcher(form)
        .results()
        .noneMatch(key -> of(Sort.valueOf(key.group(1)), scope.columns()).isEmpty());
  }

  private String symbol(String symbol, Sort sort, Scope scope, int depth) {
    List<String> words = List.of(symbol.split(" ", -1));
    List<Sort> sorts = words.stream().skip(1).map(Sort::valueOf).toList();
    return switch (words.getFirst()) {
      case "CONDITION" -> condition(scope, depth);
      case "KEY" -> term(presentSort(scope), scope, depth);
      case "COLUMN" -> key(sorts.isEmpty() ? presentSort(scope) : sorts.getFirst(), scope);
      case "OUTER" -> columnOrLiteral(sorts.getFirst(), scope.reading(List.of(), List.of(), 1));
      case "IDENTITY" -> String.join(", ", scope.identity());
      case "ROWS" -> selects.rows(sorts, scope);
      case "ROW" -> selects.oneRow(sorts, scope);
      default ->
          Sort.named(symbol)
              .map(wanted -> term(wanted, scope, depth))
              .orElseGet(() -> expand(symbol, sort, scope, depth));
    };
  }

  private static List<Column> of(Sort sort, List<Column> columns) {
    return columns.stream().filter(column -> sort.accepts(column.sort())).toList();
  }
}
