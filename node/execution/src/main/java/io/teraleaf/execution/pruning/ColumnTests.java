package io.teraleaf.execution.pruning;

import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reduces conditions to {@link ColumnTest}s. A constant that fails or warns makes its condition
 * opaque: the rows, if any reach it, must bring that about.
 */
public final class ColumnTests {
  /** Judging more terms for every segment would cost more than it could save. */
  private static final int MAX_TERMS = 1024;

  private final QueryContext context;

  public ColumnTests(QueryContext context) {
    this.context = context;
  }

  public List<ColumnTest> ofEach(List<Expression> conditions) {
    List<ColumnTest> tests = new ArrayList<>(conditions.size());
    for (Expression condition : conditions) {
      tests.add(of(condition));
    }
    return tests;
  }

  public ColumnTest of(Expression condition) {
    if (Traits.isConstant(condition)) {
      return switch (constant(condition)) {
        case null -> ColumnTest.OPAQUE;
        case Value.OfLong(long truth) when truth != 0 -> new ColumnTest.AllOf(List.of());
        default -> ColumnTest.NEVER;
      };
    }
    return switch (condition) {
      case Expression.Comparison(ComparisonOperator operator, Expression left, Expression right) ->
          Traits.isConstant(left)
              ? compare(operator.flipped(), right, left)
              : compare(operator, left, right);
      case Expression.And(List<Expression> terms) when terms.size() <= MAX_TERMS ->
          new ColumnTest.AllOf(ofEach(terms));
      case Expression.Or(List<Expression> terms) when terms.size() <= MAX_TERMS ->
          new ColumnTest.AnyOf(ofEach(terms));
      case Expression.InList(Expression operand, List<Expression> candidates) ->
          oneOf(operand, candidates.size(), place -> constant(candidates.get(place)));
      case Expression.InSubquery(Expression operand, int index) -> {
        ColumnVector values = context.bindings().subqueries().get(index);
        yield oneOf(operand, values.size(), values::get);
      }
      case Expression.IsNull(ColumnRef column) -> new ColumnTest.Missing(column.index());
      case Expression.Not(Expression.IsNull(ColumnRef column)) ->
          Comparisons.range(column, Value.NULL, true, Value.NULL, true);
      case Expression.Call call when call.function().equals("like") -> like(call.arguments());
      default -> ColumnTest.OPAQUE;
    };
  }

  private @Nullable Value constant(Expression expression) {
    return Traits.isConstant(expression) ? context.peek(expression).orElse(null) : null;
  }

  private ColumnTest compare(ComparisonOperator operator, Expression operand, Expression other) {
    Value value = constant(other);
    return value == null ? ColumnTest.OPAQUE : Comparisons.of(operator, operand, value);
  }

  private static ColumnTest oneOf(
      Expression operand, int count, IntFunction<@Nullable Value> candidates) {
    if (count > KeyRanges.MAX_RANGES) {
      return ColumnTest.OPAQUE;
    }
    List<Value> values = new ArrayList<>(count);
    for (int place = 0; place < count; place++) {
      Value value = candidates.apply(place);
      if (value == null) {
        return ColumnTest.OPAQUE;
      }
      values.add(value);
    }
    return Comparisons.oneOf(operand, values);
  }

  private ColumnTest like(List<Expression> arguments) {
    Value escape = arguments.size() > 2 ? constant(arguments.get(2)) : Value.of("\\");
    return arguments.getFirst() instanceof ColumnRef column
            && constant(arguments.get(1)) instanceof Value.OfBytes(byte[] pattern)
            && escape instanceof Value.OfBytes(byte[] escapeBytes)
        ? LikePrefix.test(column, pattern, escapeBytes)
        : ColumnTest.OPAQUE;
  }
}
