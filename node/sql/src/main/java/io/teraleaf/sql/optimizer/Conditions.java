package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** What follows from conditions that all hold. */
final class Conditions {
  private static final int MAX_IMPLIED = 256;

  /** Operators that give NULL whenever an operand is NULL. */
  private static final Set<String> STRICT = Set.of("+", "-", "*", "/", "%", "div", "$from_utc");

  private Conditions() {}

  /** The conditions, and those that all branches of an OR share or that equalities carry over. */
  static List<Expression> withImplied(List<Expression> conditions) {
    Set<Expression> known = new LinkedHashSet<>(conditions);
    conditions.forEach(condition -> known.addAll(sharedByBranches(condition)));
    List<Comparison> equalities = new ArrayList<>();
    for (Expression condition : known) {
      if (condition instanceof Comparison(var operator, var left, var right)
          && operator == ComparisonOperator.EQUAL
          && !left.isConstant()
          && !right.isConstant()) {
        equalities.add(new Comparison(operator, left, right));
        equalities.add(new Comparison(operator, right, left));
      }
    }
    List<Expression> all = new ArrayList<>(known);
    int most = all.size() + MAX_IMPLIED;
    for (int index = 0; index < all.size() && all.size() < most; index++) {
      for (Comparison equality : equalities) {
        carried(all.get(index), equality.left(), equality.right())
            .filter(known::add)
            .ifPresent(all::add);
      }
    }
    return all;
  }

  private static Set<Expression> sharedByBranches(Expression condition) {
    if (!(condition instanceof Or(List<Expression> branches))) {
      return Set.of();
    }
    Set<Expression> shared = new LinkedHashSet<>(Plans.conjuncts(branches.getFirst()));
    branches.forEach(branch -> shared.retainAll(new HashSet<>(Plans.conjuncts(branch))));
    return shared;
  }

  /** A test of {@code from} against constants, as the same test of the equal {@code to}. */
  private static Optional<Expression> carried(
      Expression condition, Expression from, Expression to) {
    if (!(condition instanceof Comparison || condition instanceof InList)) {
      return Optional.empty();
    }
    Optional<Expression> tested =
        condition.children().stream()
            .filter(operand -> isComparedAs(operand, from, to))
            .findFirst();
    return tested
        .filter(operand ->
            condition.children().stream()
                .allMatch(each -> each.equals(operand) || each.isConstant()))
        .map(operand -> {
          Expression replacement = operand.equals(from) ? to : new Cast(to, operand.type());
          return condition.mapChildren(each -> each.equals(operand) ? replacement : each);
        });
  }

  /** Equal strings may differ once converted, but equal exact numbers and dates cannot. */
  private static boolean isComparedAs(Expression operand, Expression from, Expression to) {
    return operand.equals(from)
        || (operand instanceof Cast(Expression source, SqlType type)
            && source.equals(from)
            && ((from.type().isExact() && type.isNumeric())
                || (from.type().isTemporal() && from.type().equals(to.type()))));
  }

  /** Whether a condition cannot be true for a row in which all of some columns are NULL. */
  static boolean rejectsNulls(Expression condition, IntPredicate columns) {
    return switch (condition) {
      case And and -> and.terms().stream().anyMatch(term -> rejectsNulls(term, columns));
      case Or or -> or.terms().stream().allMatch(term -> rejectsNulls(term, columns));
      case Not(IsNull(Expression operand)) -> isNull(operand, columns);
      case InSubquery in -> isNull(in.operand(), columns);
      default -> isNull(condition, columns);
    };
  }

  private static boolean isNull(Expression expression, IntPredicate columns) {
    Predicate<Expression> isNull = operand -> isNull(operand, columns);
    return switch (expression) {
      case ColumnRef column -> columns.test(column.index());
      case Cast _, Not _ -> isNull.test(expression.children().getFirst());
      case InList in -> isNull.test(in.operand());
      case Comparison comparison ->
          comparison.operator() != ComparisonOperator.NULL_SAFE_EQUAL
              && comparison.children().stream().anyMatch(isNull);
      case Call call when call.function().equals("like") ->
          isNull.test(call.arguments().getFirst());
      case Call call ->
          STRICT.contains(call.function()) && call.arguments().stream().anyMatch(isNull);
      default -> false;
    };
  }
}
