package io.teraleaf.execution;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.AggregateCall.Kind;
import io.teraleaf.sql.plan.Plan;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Aggregates of bare columns over boxed rows, as the twin of every faster way. */
final class SlowAggregate {
  private SlowAggregate() {}

  /** The groups, in the order of their keys. */
  static List<List<Value>> of(Plan.Aggregate plan, List<List<Value>> input) {
    Map<List<Value>, List<List<Value>>> groups =
        new TreeMap<>(ascending(plan.keys().stream().map(Expression::type).toList()));
    if (plan.keys().isEmpty()) {
      groups.put(List.of(), new ArrayList<>());
    }
    for (List<Value> row : input) {
      List<Value> key =
          plan.keys().stream().map(column -> row.get(((ColumnRef) column).index())).toList();
      groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(row);
    }
    List<List<Value>> results = new ArrayList<>();
    groups.forEach((key, rows) ->
        results.add(
            Stream.concat(key.stream(), plan.calls().stream().map(call -> aggregate(call, rows)))
                .toList()));
    return results;
  }

  static AggregateCall randomCall(Random random, Expression argument, boolean distinct) {
    SqlType type = argument.type();
    Kind kind =
        RandomColumns.pick(
            random,
            Kind.COUNT,
            Kind.MIN,
            Kind.MAX,
            type.isExact() ? Kind.SUM : Kind.MAX,
            type.isExact() ? Kind.SUM : Kind.MIN);
    SqlType result =
        kind == Kind.COUNT
            ? SqlType.BIGINT
            : kind == Kind.SUM ? SqlType.decimal(65, type.scale()) : type;
    return new AggregateCall(kind, List.of(argument), distinct, result);
  }

  static Value aggregate(AggregateCall call, List<List<Value>> rows) {
    if (call.arguments().isEmpty()) {
      return Value.of(rows.size());
    }
    Expression.ColumnRef argument = (Expression.ColumnRef) call.arguments().getFirst();
    Comparator<Value> order = (a, b) -> Value.compare(a, b, argument.type().collation());
    Collection<Value> values = call.distinct() ? new TreeSet<>(order) : new ArrayList<>();
    rows.stream()
        .map(row -> row.get(argument.index()))
        .filter(value -> !value.isNull())
        .forEach(values::add);
    return switch (call.kind()) {
      case COUNT -> Value.of(values.size());
      case MIN -> values.stream().min(order).orElse(Value.NULL);
      case MAX -> values.stream().max(order).orElse(Value.NULL);
      default ->
          values.stream()
              .map(value ->
                  value instanceof Value.OfLong(long narrow)
                      ? BigInteger.valueOf(narrow)
                      : ((Value.OfWide) value).value())
              .reduce(BigInteger::add)
              .map(Value::of)
              .orElse(Value.NULL);
    };
  }

  static void assertSame(
      List<List<Value>> actual,
      List<List<Value>> expected,
      Comparator<List<Value>> order,
      String place) {
    assertThat(actual.size()).as(place).isEqualTo(expected.size());
    for (int row = 0; row < actual.size(); row++) {
      if (order.compare(actual.get(row), expected.get(row)) != 0) {
        assertThat(actual.get(row)).as(place).isEqualTo(expected.get(row));
      }
    }
  }

  static Comparator<List<Value>> ascending(List<SqlType> types) {
    return order(IntStream.range(0, types.size()).mapToObj(SortColumn::ascending).toList(), types);
  }

  static Comparator<List<Value>> order(List<SortColumn> keys, List<SqlType> types) {
    Comparator<List<Value>> order = (_, _) -> 0;
    for (SortColumn key : keys) {
      Comparator<List<Value>> byKey =
          (a, b) ->
              Value.compare(
                  a.get(key.column()), b.get(key.column()), types.get(key.column()).collation());
      order = order.thenComparing(key.descending() ? byKey.reversed() : byKey);
    }
    return order;
  }
}
