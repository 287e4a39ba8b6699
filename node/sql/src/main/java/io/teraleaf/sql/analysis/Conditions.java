package io.teraleaf.sql.analysis;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.When;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** What follows from conditions that all hold. */
public final class Conditions {
  private static final int MAX_IMPLIED = 256;

  /** Operators that give NULL whenever an operand is NULL. */
  private static final Set<String> STRICT =
      Set.of("+", "-", "*", "/", "%", "div", "negate", "$from_utc");

  /** The two sides of an {@code =} or a {@code <=>}. */
  public record Equality(Expression first, Expression second, boolean nullSafe) {}

  private Conditions() {}

  /** A deterministic equality whose sides pass these tests, in either order. */
  public static Optional<Equality> equality(
      Expression condition, Predicate<Expression> first, Predicate<Expression> second) {
    if (!(condition instanceof Comparison(var operator, var left, var right))
        || (operator != ComparisonOperator.EQUAL && operator != ComparisonOperator.NULL_SAFE_EQUAL)
        || !condition.isDeterministic()) {
      return Optional.empty();
    }
    boolean nullSafe = operator != ComparisonOperator.EQUAL;
    if (first.test(left) && second.test(right)) {
      return Optional.of(new Equality(left, right, nullSafe));
    }
    return first.test(right) && second.test(left)
        ? Optional.of(new Equality(/* first= */ right, /* second= */ left, nullSafe))
        : Optional.empty();
  }

  /** Whether an expression reads some columns, and no others. */
  public static boolean readsOnly(Expression expression, IntPredicate columns) {
    return !reads(expression, columns.negate()) && reads(expression, columns);
  }

  public static boolean reads(Expression expression, IntPredicate columns) {
    return expression.contains(
        part -> part instanceof ColumnRef column && columns.test(column.index()));
  }

  /** The conditions, and the tests against constants that their equalities carry over. */
  public static List<Expression> withImplied(List<Expression> conditions) {
    Set<Expression> known = new LinkedHashSet<>(conditions);
    Map<Expression, List<Expression>> equals = new HashMap<>();
    for (Expression condition : known) {
      if (condition instanceof Comparison(var operator, var left, var right)
          && operator == ComparisonOperator.EQUAL
          && !left.isConstant()
          && !right.isConstant()) {
        equals.computeIfAbsent(left, _ -> new ArrayList<>()).add(right);
        equals.computeIfAbsent(right, _ -> new ArrayList<>()).add(left);
      }
    }
    List<Expression> all = new ArrayList<>(known);
    int most = all.size() + MAX_IMPLIED;
    for (int index = 0; index < all.size() && all.size() < most; index++) {
      carried(all.get(index), equals).stream().filter(known::add).forEach(all::add);
    }
    return all;
  }

  /** A test of one operand against constants, as the same test of each that equals it. */
  private static List<Expression> carried(
      Expression condition, Map<Expression, List<Expression>> equals) {
    if (!(condition instanceof Comparison || condition instanceof InList)) {
      return List.of();
    }
    List<Expression> varying =
        condition.children().stream().filter(operand -> !operand.isConstant()).toList();
    if (varying.size() != 1) {
      return List.of();
    }
    Expression tested = varying.getFirst();
    List<Expression> replacements = new ArrayList<>(equals.getOrDefault(tested, List.of()));
    if (tested instanceof Cast(Expression from, SqlType type)) {
      equals.getOrDefault(from, List.of()).stream()
          .filter(to -> convertAlike(from.type(), to.type(), type))
          .forEach(to -> replacements.add(new Cast(to, type)));
    }
    return replacements.stream()
        .map(to -> condition.mapChildren(each -> each.equals(tested) ? to : each))
        .toList();
  }

  /** Equal strings may differ once converted, but equal exact numbers and dates cannot. */
  private static boolean convertAlike(SqlType one, SqlType other, SqlType target) {
    return (one.isExact() && target.isNumeric()) || (one.isTemporal() && one.equals(other));
  }

  /**
   * Whether it gives one answer for all rows of a group. Equal strings may differ in case or
   * accents, which only a comparison in their own collation is sure to overlook.
   */
  public static boolean treatsEqualsAlike(Expression expression) {
    if (expression instanceof ColumnRef column) {
      return isExactlyCompared(column.type());
    }
    boolean compares =
        expression instanceof Comparison
            || expression instanceof InList
            || expression instanceof InSubquery
            || expression instanceof IsNull;
    return expression.children().stream()
        .allMatch(child -> (compares && child instanceof ColumnRef) || treatsEqualsAlike(child));
  }

  /** Whether equal values of a type are the same value. */
  public static boolean isExactlyCompared(SqlType type) {
    return !type.isString() || type.collation() == Collation.BINARY;
  }

  /** Whether a condition cannot be true for a row in which all of some columns are NULL. */
  public static boolean rejectsNulls(Expression condition, IntPredicate columns) {
    return switch (condition) {
      case And and -> rejectNulls(and.terms(), columns);
      case Or or -> or.terms().stream().allMatch(term -> rejectsNulls(term, columns));
      case Not(IsNull(Expression operand)) -> isNull(operand, columns);
      case InSubquery in -> isNull(in.operand(), columns);
      default -> isNull(condition, columns);
    };
  }

  public static boolean rejectNulls(List<Expression> conditions, IntPredicate columns) {
    return conditions.stream().anyMatch(condition -> rejectsNulls(condition, columns));
  }

  /** Whether an expression is NULL for a row in which all of some columns are. */
  public static boolean isNull(Expression expression, IntPredicate columns) {
    Predicate<Expression> isNull = operand -> isNull(operand, columns);
    return switch (expression) {
      case ColumnRef column -> columns.test(column.index());
      case Cast _, Not _ -> isNull.test(expression.children().getFirst());
      case InList in -> isNull.test(in.operand());
      case Comparison comparison ->
          comparison.operator() != ComparisonOperator.NULL_SAFE_EQUAL
              && comparison.children().stream().anyMatch(isNull);
      case Case(List<When> branches, Literal otherwise, SqlType _) ->
          otherwise.value().isNull()
              && branches.stream()
                  .allMatch(when ->
                      rejectsNulls(when.condition(), columns) || isNull.test(when.result()));
      case Call call when call.function().equals("like") ->
          isNull.test(call.arguments().getFirst());
      case Call call ->
          STRICT.contains(call.function()) && call.arguments().stream().anyMatch(isNull);
      default -> false;
    };
  }
}
