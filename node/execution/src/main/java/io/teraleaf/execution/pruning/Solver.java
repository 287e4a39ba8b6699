package io.teraleaf.execution.pruning;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Looks for values of the subjects that make formulas true together. It narrows each subject's
 * values by the plain tests, and then tries each way of the narrowest OR in turn.
 */
final class Solver {
  /**
   * The tests that one question may take, after which the answer is that there may be such values.
   */
  private static final int MAX_STEPS = 20_000;

  private final Function<Formula.Subject, Intervals> possible;
  private int stepsLeft = MAX_STEPS;

  private Solver(Function<Formula.Subject, Intervals> possible) {
    this.possible = possible;
  }

  /**
   * True only if it has been proven.
   *
   * @param possible the values that each subject can have at all
   */
  static boolean excludeEachOther(
      Formula first, Formula second, Function<Formula.Subject, Intervals> possible) {
    return !new Solver(possible).search(new HashMap<>(), List.of(first, second));
  }

  private boolean search(Map<Object, Intervals> values, List<Formula> formulas) {
    List<Formula.Any> choices = new ArrayList<>();
    Deque<Formula> pending = new ArrayDeque<>(formulas);
    while (!pending.isEmpty()) {
      stepsLeft--;
      switch (pending.pop()) {
        case Formula.All(List<Formula> terms) -> pending.addAll(terms);
        case Formula.Any choice -> choices.add(choice);
        case Formula.Test test -> {
          Intervals left = valuesOf(test.subject(), values).and(test.values());
          if (left.isEmpty()) {
            return false;
          }
          values.put(test.subject().key(), left);
        }
      }
    }
    List<Formula> open = new ArrayList<>();
    Formula.Any narrowest = null;
    for (Formula.Any choice : choices) {
      Formula.Any ways = waysLeft(choice, values);
      if (ways != null) {
        open.add(ways);
        narrowest =
            narrowest == null || ways.terms().size() < narrowest.terms().size() ? ways : narrowest;
      }
    }
    if (narrowest == null) {
      return true;
    }
    open.remove(narrowest);
    for (Formula way : narrowest.terms()) {
      List<Formula> next = new ArrayList<>(open);
      next.add(way);
      if (stepsLeft < 0 || search(new HashMap<>(values), next)) {
        return true;
      }
    }
    return false;
  }

  /** The terms that can still be true; null if one is certain to be. */
  private Formula.@Nullable Any waysLeft(Formula.Any choice, Map<Object, Intervals> values) {
    List<Formula> ways = new ArrayList<>();
    for (Formula term : choice.terms()) {
      stepsLeft--;
      if (term instanceof Formula.Test test) {
        Intervals known = valuesOf(test.subject(), values);
        if (known.minus(test.values()).isEmpty()) {
          return null;
        }
        if (known.and(test.values()).isEmpty()) {
          continue;
        }
      }
      ways.add(term);
    }
    return new Formula.Any(ways);
  }

  private Intervals valuesOf(Formula.Subject subject, Map<Object, Intervals> values) {
    Intervals known = values.get(subject.key());
    return known != null ? known : possible.apply(subject);
  }
}
