package io.teraleaf.sql.binder;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.ast.ExpressionNode.Aggregation;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.OuterRef;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The query around a subquery or a lateral table, as that sees it. Each value that is read from it
 * gets a number, and is an {@link OuterRef} within. A value from further out passes through every
 * level between, so a subquery refers only to the level next to it.
 */
final class OuterQuery {
  /** A plan whose references with this correlation stand for these values of the outer query. */
  record Closed(Plan plan, int correlation, List<Expression> values) {}

  private final int correlation;
  private final @Nullable OuterQuery parent;
  private final Names names;
  private final Function<Aggregation, Optional<Expression>> aggregator;
  private final List<Expression> values = new ArrayList<>();

  /** The aggregator binds a call in the outer query or beyond, if a clause there allows one. */
  OuterQuery(
      int correlation,
      @Nullable OuterQuery parent,
      Names names,
      Function<Aggregation, Optional<Expression>> aggregator) {
    this.correlation = correlation;
    this.parent = parent;
    this.names = names;
    this.aggregator = aggregator;
  }

  Expression column(ColumnName name, String clause) {
    try {
      return inside(names.columnForSubquery(name));
    } catch (SqlException failure) {
      throw failure.code() == ErrorCode.UNKNOWN_COLUMN
          ? Scope.unknownColumn(name.toString(), clause)
          : failure;
    }
  }

  /** An aggregate of nothing but outer columns belongs to the outer query. */
  Optional<Expression> aggregate(Aggregation call, List<Expression> arguments) {
    boolean ofOuterColumns =
        arguments.stream().allMatch(argument -> argument.inputColumns().isEmpty())
            && arguments.stream()
                .flatMap(Expression::descendants)
                .anyMatch(part ->
                    part instanceof OuterRef reference && reference.correlation() == correlation);
    return ofOuterColumns ? aggregator.apply(call).map(this::inside) : Optional.empty();
  }

  boolean isReadBy(Plan plan) {
    return !values.isEmpty() && !OuterRefs.in(plan, correlation).isEmpty();
  }

  /** A plan that was bound within this level or one around it, for use within this one. */
  Plan adopt(Plan plan, OuterQuery boundIn) {
    return boundIn.correlation == correlation
        ? plan
        : OuterRefs.replace(
            requireNonNull(parent).adopt(plan, boundIn),
            requireNonNull(parent).correlation,
            this::inside);
  }

  /** Ends the binding of a plan. Values that it does not read after all are left out. */
  Closed close(Plan plan) {
    List<OuterRef> read = values.isEmpty() ? List.of() : OuterRefs.in(plan, correlation);
    return new Closed(
        read.isEmpty()
            ? plan
            : OuterRefs.replace(
                plan,
                correlation,
                reference -> new OuterRef(correlation, read.indexOf(reference), reference.type())),
        correlation,
        read.stream().map(reference -> values.get(reference.column())).toList());
  }

  private Expression inside(Expression value) {
    if (!values.contains(value)) {
      values.add(value);
    }
    return new OuterRef(correlation, values.indexOf(value), value.type());
  }
}
