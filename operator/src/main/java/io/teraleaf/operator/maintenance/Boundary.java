package io.teraleaf.operator.maintenance;

import io.teraleaf.operator.database.Sql;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Moves the bounds on one column in a condition. A bound is a term of the outermost AND that
 * compares the bare column with a constant. Every other term stays as it was written.
 */
final class Boundary {
  private static final Set<String> BELOW = Set.of("<", "<=");
  private static final Set<String> ABOVE = Set.of(">", ">=");
  private static final Set<String> CONJUNCTION = Set.of("AND", "&&", "BETWEEN");
  private static final Set<String> LOOSER_THAN_AND = Set.of("OR", "||", "XOR");
  private static final Set<String> PREDICATES =
      Set.of("<", "<=", ">", ">=", "=", "<>", "!=", "<=>", "BETWEEN", "IS", "IN", "LIKE", "NOT");

  private final String column;
  private final Set<String> columns;

  /** {@code columns} are all of the table's. */
  Boundary(String column, Collection<String> columns) {
    this.column = column;
    this.columns = columns.stream().map(Boundary::upperCase).collect(Collectors.toSet());
  }

  /**
   * Moving the result to the same place again changes nothing.
   *
   * @param before the constant that replaces all upper bounds
   * @param from the constant that replaces all lower bounds; without one, they stay
   */
  String move(String condition, String before, Optional<String> from) {
    List<String> terms = new ArrayList<>();
    for (Tokens term : termsOf(Tokens.of(condition))) {
      keptOf(term, from.isEmpty()).ifPresent(terms::add);
    }
    from.ifPresent(constant -> terms.add(Sql.identifier(column) + " >= " + constant));
    terms.add(Sql.identifier(column) + " < " + before);
    return String.join(" AND ", terms);
  }

  private static List<Tokens> termsOf(Tokens condition) {
    if (condition.size() == 0 || (condition.size() == 1 && condition.at(0).equals("TRUE"))) {
      return List.of();
    }
    if (condition.isParenthesized()) {
      return termsOf(condition.slice(1, condition.size() - 1));
    }
    if (!condition.find(LOOSER_THAN_AND).isEmpty()) {
      return List.of(Tokens.of("(" + condition.text() + ")"));
    }
    List<Tokens> terms = new ArrayList<>();
    int start = 0;
    int betweens = 0;
    for (int place : condition.find(CONJUNCTION)) {
      if (condition.at(place).equals("BETWEEN")) {
        betweens++;
      } else if (betweens > 0) {
        betweens--;
      } else {
        terms.addAll(termsOf(condition.slice(start, place)));
        start = place + 1;
      }
    }
    terms.addAll(
        start == 0 ? List.of(condition) : termsOf(condition.slice(start, condition.size())));
    return terms;
  }

  private Optional<String> keptOf(Tokens term, boolean keepsLower) {
    Optional<String> whole = Optional.of(term.text());
    List<Integer> signs = term.find(PREDICATES);
    if (signs.size() != 1) {
      return whole;
    }
    String sign = term.at(signs.getFirst());
    Tokens left = term.slice(0, signs.getFirst());
    Tokens right = term.slice(signs.getFirst() + 1, term.size());
    boolean columnFirst = isColumn(left) && isConstant(right);
    boolean columnLast = isColumn(right) && isConstant(left);
    if (sign.equals("BETWEEN") && columnFirst) {
      Tokens lower = right.slice(0, right.find(CONJUNCTION).getFirst());
      return keepsLower ? Optional.of(left.text() + " >= " + lower.text()) : Optional.empty();
    }
    boolean upper = (columnFirst && BELOW.contains(sign)) || (columnLast && ABOVE.contains(sign));
    boolean lower = (columnFirst && ABOVE.contains(sign)) || (columnLast && BELOW.contains(sign));
    return upper || (lower && !keepsLower) ? Optional.empty() : whole;
  }

  /** Its name may come after those of its table and database. */
  private boolean isColumn(Tokens operand) {
    if (operand.isParenthesized()) {
      return isColumn(operand.slice(1, operand.size() - 1));
    }
    int last = operand.size() - 1;
    return operand.nameAt(last).equals(upperCase(column))
        && IntStream.range(0, last)
            .allMatch(place -> operand.at(place).equals(".") == (place % 2 == 1))
        && last % 2 == 0;
  }

  private boolean isConstant(Tokens operand) {
    return IntStream.range(0, operand.size())
        .noneMatch(place -> columns.contains(operand.nameAt(place)) && !isKeyword(operand, place));
  }

  /** A column may have the name of a function, a type or a unit, as in {@code INTERVAL 1 DAY}. */
  private static boolean isKeyword(Tokens operand, int place) {
    return operand.at(place + 1).matches("(?s)[('\"].*")
        || operand.at(place - 1).matches("(?s)::|AS|[0-9)'\"].*");
  }

  private static String upperCase(String name) {
    return name.toUpperCase(Locale.ROOT);
  }
}
