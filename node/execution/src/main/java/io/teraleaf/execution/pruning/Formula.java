package io.teraleaf.execution.pruning;

import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The rows for which a condition is true. It has two truth values where SQL has three, because NULL
 * is just one more value that a subject may have.
 */
sealed interface Formula {
  Formula ALWAYS = new All(List.of());
  Formula NEVER = new Any(List.of());

  Formula negated();

  /**
   * A column or an expression that formulas test.
   *
   * @param key equal for subjects that have the same value in every row
   */
  record Subject(Object key, Expression expression) {}

  record Test(Subject subject, Intervals values) implements Formula {
    @Override
    public Formula negated() {
      return new Test(subject, values.complement());
    }
  }

  record All(List<Formula> terms) implements Formula {
    @Override
    public Formula negated() {
      return new Any(terms.stream().map(Formula::negated).toList());
    }
  }

  record Any(List<Formula> terms) implements Formula {
    @Override
    public Formula negated() {
      return new All(terms.stream().map(Formula::negated).toList());
    }
  }

  /** Joins the tests of one subject into one, which spares the solver a choice. */
  static Formula any(List<Formula> terms) {
    Map<Object, List<Test>> tests = new LinkedHashMap<>();
    List<Formula> joined = new ArrayList<>();
    for (Formula term : terms) {
      if (term instanceof Test test) {
        tests.computeIfAbsent(test.subject().key(), _ -> new ArrayList<>()).add(test);
      } else {
        joined.add(term);
      }
    }
    for (List<Test> same : tests.values()) {
      joined.add(
          new Test(
              same.getFirst().subject(),
              Intervals.unionOf(same.stream().map(Test::values).toList())));
    }
    return joined.size() == 1 ? joined.getFirst() : new Any(joined);
  }

  static Formula all(List<Formula> terms) {
    return terms.size() == 1
        ? terms.getFirst()
        : any(terms.stream().map(Formula::negated).toList()).negated();
  }
}
