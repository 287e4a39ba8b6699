package io.teraleaf.execution.pruning;

import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns conditions into {@link Formula}s, with the values that one statement gives their constants.
 */
final class Formulas {
  /**
   * What of a type decides the meaning of a value. Lengths differ between a literal and a
   * parameter.
   */
  private record Meaning(Object layout, int scale, Collation collation) {
    static Meaning of(SqlType type) {
      return new Meaning(
          type.isTemporal() ? type.kind() : type.layout(), type.scale(), type.collation());
    }
  }

  private final Bindings bindings;
  private final Function<Expression, Optional<Value>> constants;

  /** {@code constants} gives nothing for one that fails or warns. */
  Formulas(Bindings bindings, Function<Expression, Optional<Value>> constants) {
    this.bindings = bindings;
    this.constants = constants;
  }

  Formula whereTrue(Expression condition) {
    return where(condition, true);
  }

  /** The rows for which a condition has a truth value, and so is not NULL. */
  private Formula where(Expression condition, boolean truth) {
    Value constant = constant(condition);
    if (constant != null) {
      return constant instanceof Value.OfLong(long number) && (number != 0) == truth
          ? Formula.ALWAYS
          : Formula.NEVER;
    }
    Formula known =
        switch (condition) {
          case Expression.And(List<Expression> terms) ->
              truth ? Formula.all(each(terms, true)) : Formula.any(each(terms, false));
          case Expression.Or(List<Expression> terms) ->
              truth ? Formula.any(each(terms, true)) : Formula.all(each(terms, false));
          case Expression.Not(Expression operand) -> where(operand, !truth);
          case Expression.IsNull(Expression operand) ->
              new Formula.Test(subjectOf(operand), truth ? Intervals.NULL : Intervals.NOT_NULL);
          case Expression.Comparison(
                  ComparisonOperator operator,
                  Expression left,
                  Expression right) ->
              Traits.isConstant(left)
                  ? comparison(operator.flipped(), right, left, truth)
                  : comparison(operator, left, right, truth);
          case Expression.InList in -> membership(in, truth);
          default -> null;
        };
    if (known != null) {
      return known;
    }
    Intervals zero = Intervals.between(Value.of(0), true, Value.of(0), true, Collation.BINARY);
    return new Formula.Test(subject(condition), truth ? Intervals.NOT_NULL.minus(zero) : zero);
  }

  private List<Formula> each(List<Expression> terms, boolean truth) {
    List<Formula> formulas = new ArrayList<>(terms.size());
    for (Expression term : terms) {
      formulas.add(where(term, truth));
    }
    return formulas;
  }

  private @Nullable Formula comparison(
      ComparisonOperator operator, Expression operand, Expression other, boolean truth) {
    Value value = constant(other);
    if (value == null) {
      return null;
    }
    boolean nullSafe = operator == ComparisonOperator.NULL_SAFE_EQUAL;
    if (nullSafe
        && operand instanceof Expression.Logical
        && value instanceof Value.OfLong(long number)
        && (number == 0 || number == 1)) {
      // IS TRUE and IS FALSE.
      Formula holds = where(operand, number == 1);
      return truth ? holds : holds.negated();
    }
    Intervals holds = valuesWhere(operator, operand, value);
    Intervals decided =
        nullSafe ? Intervals.ALL : value.isNull() ? Intervals.EMPTY : Intervals.NOT_NULL;
    return new Formula.Test(subjectOf(operand), truth ? holds : decided.minus(holds));
  }

  private @Nullable Formula membership(Expression.InList in, boolean truth) {
    List<Intervals> points = new ArrayList<>();
    Intervals decided = Intervals.NOT_NULL;
    for (Expression candidate : in.candidates()) {
      Value value = constant(candidate);
      if (value == null) {
        return null;
      }
      decided = value.isNull() ? Intervals.EMPTY : decided;
      points.add(valuesWhere(ComparisonOperator.EQUAL, in.operand(), value));
    }
    Intervals holds = Intervals.unionOf(points);
    return new Formula.Test(subjectOf(in.operand()), truth ? holds : decided.minus(holds));
  }

  /** The values of {@link #subjectOf} the operand for which the comparison is true. */
  private static Intervals valuesWhere(
      ComparisonOperator operator, Expression operand, Value value) {
    Expression compared =
        Comparisons.columnUnder(operand) != null
            ? operand
            : new Expression.ColumnRef(0, operand.type());
    return valuesOf(Comparisons.of(operator, compared, value));
  }

  private static Intervals valuesOf(ColumnTest exact) {
    return switch (exact) {
      case ColumnTest.Missing _ -> Intervals.NULL;
      case ColumnTest.Range range ->
          Intervals.between(
              range.low(),
              range.lowIncluded(),
              range.high(),
              range.highIncluded(),
              range.collation());
      case ColumnTest.AnyOf(List<ColumnTest> tests) ->
          Intervals.unionOf(tests.stream().map(Formulas::valuesOf).toList());
      default -> throw new AssertionError(exact);
    };
  }

  /** A cast that loses nothing is seen through. */
  private Formula.Subject subjectOf(Expression operand) {
    return subject(Objects.requireNonNullElse(Comparisons.columnUnder(operand), operand));
  }

  private Formula.Subject subject(Expression expression) {
    if (expression instanceof Expression.ColumnRef column) {
      return new Formula.Subject(column.index(), expression);
    }
    // A function may read a text as a time, or give a local time.
    ZoneId zone = Temporals.zone(bindings.timeZone()).normalized();
    return new Formula.Subject(List.of(keyOf(expression), zone, bindings.dateOrder()), expression);
  }

  private Object keyOf(Expression expression) {
    if (Traits.isConstant(expression)) {
      return constants
          .apply(expression)
          .<Object>map(value -> List.of(value, Meaning.of(expression.type())))
          .orElseGet(Object::new);
    }
    List<Object> key = new ArrayList<>();
    key.add(
        switch (expression) {
          case Expression.ColumnRef column -> column.index();
          case Expression.Call call when call.deterministic() -> call.function();
          case Expression.Call _, Expression.InSubquery _ -> new Object();
          case Expression.Cast cast -> cast.type();
          case Expression.Comparison comparison -> comparison.operator();
          default -> expression.getClass();
        });
    key.add(Meaning.of(expression.type()));
    for (Expression child : expression.children()) {
      key.add(keyOf(child));
    }
    return key;
  }

  private @Nullable Value constant(Expression expression) {
    return Traits.isConstant(expression) ? constants.apply(expression).orElse(null) : null;
  }
}
