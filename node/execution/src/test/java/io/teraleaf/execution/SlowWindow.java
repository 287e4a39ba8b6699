package io.teraleaf.execution;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Frame;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.WindowCall;
import io.teraleaf.sql.plan.WindowFunction;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Window functions by their definitions, looking at every row of a partition for every row. */
final class SlowWindow {
  private final Plan.Window plan;
  private final List<List<Value>> rows;
  private final Comparator<List<Value>> byOrder;

  private SlowWindow(Plan.Window plan, List<List<Value>> partition) {
    this.plan = plan;
    rows = partition;
    byOrder = SlowAggregate.order(plan.order(), plan.input().types());
  }

  /** The rows by partition and in order. Ties keep the order of the input. */
  static List<List<Value>> of(Plan.Window plan, List<List<Value>> input) {
    List<SqlType> types = plan.input().types();
    Map<List<Value>, List<List<Value>>> partitions =
        new TreeMap<>(
            SlowAggregate.order(
                plan.partition().stream().map(SortColumn::ascending).toList(), types));
    input.forEach(row -> partitions.computeIfAbsent(row, _ -> new ArrayList<>()).add(row));
    List<List<Value>> result = new ArrayList<>();
    for (List<List<Value>> partition : partitions.values()) {
      partition.sort(SlowAggregate.order(plan.order(), types));
      SlowWindow window = new SlowWindow(plan, partition);
      for (int row = 0; row < partition.size(); row++) {
        List<Value> values = new ArrayList<>(partition.get(row));
        for (WindowCall call : plan.calls()) {
          values.add(window.value(call, row));
        }
        result.add(values);
      }
    }
    return result;
  }

  private Value value(WindowCall call, int row) {
    return switch (call.function()) {
      case AggregateCall.Kind kind -> aggregate(kind, call, frame(call, row));
      case WindowFunction function ->
          switch (function) {
            case ROW_NUMBER -> Value.of(row + 1);
            case RANK -> Value.of(rowsBefore(row, 0) + 1);
            case DENSE_RANK ->
                Value.of(
                    IntStream.rangeClosed(0, row)
                        .filter(other -> other == 0 || compare(other - 1, other) != 0)
                        .count());
            case PERCENT_RANK -> Value.of(rowsBefore(row, 0) / Math.max(1.0, rows.size() - 1));
            case CUME_DIST -> Value.of(rowsBefore(row, 1) / (double) rows.size());
            case NTILE -> Value.of(tile(row, number(call.arguments().getFirst())));
            case LAG -> shifted(call, row, -1);
            case LEAD -> shifted(call, row, 1);
            case FIRST_VALUE -> nth(call, frame(call, row), 1);
            case LAST_VALUE -> nth(call, frame(call, row).reversed(), 1);
            case NTH_VALUE -> nth(call, frame(call, row), number(call.arguments().get(1)));
          };
    };
  }

  private int compare(int left, int right) {
    return byOrder.compare(rows.get(left), rows.get(right));
  }

  /** With a {@code limit} of 1, its peers count too. */
  private int rowsBefore(int row, int limit) {
    return (int)
        IntStream.range(0, rows.size()).filter(other -> compare(other, row) < limit).count();
  }

  /** Deals the rows out like cards, to learn the sizes of the buckets. */
  private int tile(int row, int buckets) {
    int[] sizes = new int[buckets];
    IntStream.range(0, rows.size()).forEach(card -> sizes[card % buckets]++);
    int tile = 0;
    for (int left = row; left >= 0; tile++) {
      left -= sizes[tile];
    }
    return tile;
  }

  private Value shifted(WindowCall call, int row, int sign) {
    int other = row + sign * number(call.arguments().get(1));
    return other >= 0 && other < rows.size()
        ? cell(rows.get(other), call.arguments().getFirst())
        : call.arguments().size() == 3
            ? cell(rows.get(row), call.arguments().getLast())
            : Value.NULL;
  }

  private static Value nth(WindowCall call, List<List<Value>> frame, int number) {
    return number > frame.size()
        ? Value.NULL
        : cell(frame.get(number - 1), call.arguments().getFirst());
  }

  private List<List<Value>> frame(WindowCall call, int row) {
    Frame frame = call.frame();
    return IntStream.range(0, rows.size())
        .filter(other -> side(frame, frame.start(), call.startOperands(), row, other) >= 0)
        .filter(other -> side(frame, frame.end(), call.endOperands(), row, other) <= 0)
        .mapToObj(rows::get)
        .toList();
  }

  /** Negative if the other row lies before a row's bound, and zero if on it. */
  private int side(Frame frame, Frame.Bound bound, List<Expression> operands, int row, int other) {
    return switch (bound) {
      case UNBOUNDED_PRECEDING -> 1;
      case UNBOUNDED_FOLLOWING -> -1;
      case CURRENT_ROW -> frame.range() ? compare(other, row) : other - row;
      case PRECEDING, FOLLOWING -> {
        int offset = number(operands.getFirst()) * (bound == Frame.Bound.PRECEDING ? -1 : 1);
        SortColumn key = frame.range() ? plan.order().getFirst() : null;
        if (key == null) {
          yield other - (row + offset);
        }
        yield rows.get(row).get(key.column()) instanceof Value.OfLong(long own)
                && rows.get(other).get(key.column()) instanceof Value.OfLong(long theirs)
            ? Long.compare(key.descending() ? own - theirs : theirs - own, offset)
            : compare(other, row);
      }
    };
  }

  private static Value aggregate(
      AggregateCall.Kind kind, WindowCall call, List<List<Value>> frame) {
    Supplier<Stream<Value>> values =
        () ->
            frame.stream()
                .map(row -> cell(row, call.arguments().getFirst()))
                .filter(value -> !value.isNull());
    if (kind == AggregateCall.Kind.SUM && call.type().isFloating()) {
      return values
          .get()
          .map(value -> ((Value.OfDouble) value).value())
          .reduce(Double::sum)
          .map(Value::of)
          .orElse(Value.NULL);
    }
    Supplier<Stream<BigInteger>> bits =
        () -> values.get().map(value -> ((Value.OfWide) value).value());
    return switch (kind) {
      case BIT_AND -> Value.of(bits.get().reduce(Decimals.maximum(call.type()), BigInteger::and));
      case BIT_OR -> Value.of(bits.get().reduce(BigInteger.ZERO, BigInteger::or));
      case BIT_XOR -> Value.of(bits.get().reduce(BigInteger.ZERO, BigInteger::xor));
      case VAR_POP, VAR_SAMP -> {
        double[] numbers =
            values.get().mapToDouble(value -> ((Value.OfDouble) value).value()).toArray();
        double mean = Arrays.stream(numbers).average().orElse(0);
        int divisor = numbers.length - (kind == AggregateCall.Kind.VAR_SAMP ? 1 : 0);
        yield divisor <= 0
            ? Value.NULL
            : Value.of(Arrays.stream(numbers).map(x -> (x - mean) * (x - mean)).sum() / divisor);
      }
      case MIN, MAX -> {
        Comparator<Value> order = (a, b) -> Value.compare(a, b, call.type().collation());
        order = order.thenComparing((a, b) -> Value.compare(a, b, Collation.BINARY));
        yield values
            .get()
            .min(kind == AggregateCall.Kind.MIN ? order : order.reversed())
            .orElse(Value.NULL);
      }
      case GROUP_CONCAT ->
          values
              .get()
              .map(value -> ((Value.OfBytes) value).text())
              .reduce((left, right) -> left + "," + right)
              .map(Value::of)
              .orElse(Value.NULL);
      default ->
          SlowAggregate.aggregate(
              new AggregateCall(kind, call.ownArguments(), false, call.type()), frame);
    };
  }

  private static Value cell(List<Value> row, Expression column) {
    return row.get(((Expression.ColumnRef) column).index());
  }

  private static int number(Expression literal) {
    return (int) ((Value.OfLong) ((Expression.Literal) literal).value()).value();
  }
}
