package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Draws from an OR over several tables what a join or a scan can use. */
final class Disjunctions {
  /** With more, the derived conditions cost about as much as they save. */
  private static final int MAX_BRANCHES = 32;

  private Disjunctions() {}

  /** Conditions that hold together where this one does: what its branches share, and the rest. */
  static List<Expression> factored(Expression condition) {
    if (!(condition instanceof Expression.Or(List<Expression> branches))) {
      return List.of(condition);
    }
    Set<Expression> shared = new LinkedHashSet<>(Plans.conjuncts(branches.getFirst()));
    branches.forEach(branch -> shared.retainAll(new HashSet<>(Plans.conjuncts(branch))));
    if (shared.isEmpty()) {
      return List.of(condition);
    }
    List<Expression> factors = new ArrayList<>(shared);
    restricted(branches, term -> !shared.contains(term)).ifPresent(factors::add);
    return factors;
  }

  /**
   * What a condition implies for some columns alone. Tests of one column come first, since scans
   * run those on codes.
   */
  static List<Expression> impliedFor(Expression condition, IntPredicate columns) {
    if (!(condition instanceof Expression.Or(List<Expression> branches))
        || branches.size() > MAX_BRANCHES
        || Conditions.readsOnly(condition, columns)) {
      return List.of();
    }
    Set<Expression> implied = new LinkedHashSet<>();
    for (int column : branches.getFirst().inputColumns()) {
      if (columns.test(column)) {
        restricted(branches, term -> Conditions.readsOnly(term, each -> each == column))
            .ifPresent(implied::add);
      }
    }
    restricted(branches, term -> Conditions.readsOnly(term, columns)).ifPresent(implied::add);
    return List.copyOf(implied);
  }

  /** The OR of some terms of each branch; nothing if a branch has none, and so is always true. */
  private static Optional<Expression> restricted(
      List<Expression> branches, Predicate<Expression> keeps) {
    Set<Expression> kept = new LinkedHashSet<>();
    for (Expression branch : branches) {
      List<Expression> terms = Plans.conjuncts(branch).stream().filter(keeps).toList();
      if (terms.isEmpty()) {
        return Optional.empty();
      }
      kept.add(Expressions.allOf(terms));
    }
    return Optional.of(Expressions.anyOf(List.copyOf(kept)));
  }
}
