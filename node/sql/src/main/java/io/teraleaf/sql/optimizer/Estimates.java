package io.teraleaf.sql.optimizer;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Join;
import io.teraleaf.sql.plan.Plan.JoinKey;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Receive;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plan.Values;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * Rough numbers of rows, from the sizes of tables, their keys and the kinds of conditions. They
 * steer choices that change speed and never results.
 */
public final class Estimates {
  /** The rows that share a value of a join key or a group that is not unique. */
  public static final int ROWS_PER_KEY = 10;

  private static final double ROWS_PER_INDEXED_VALUE = 50;
  private static final double EQUALITY = 0.02;
  private static final double OTHER_CONDITION = 0.3;

  /** The table from which one side of a join takes its keys, and whether they are unique there. */
  private record KeySource(double rows, boolean unique) {}

  private final ToDoubleFunction<Scan> tableRows;

  public Estimates(ToDoubleFunction<Scan> tableRows) {
    this.tableRows = tableRows;
  }

  /** Rows from the aggregator count as none. */
  public double rows(Plan plan) {
    return switch (plan) {
      case Values values -> values.rows().size();
      case Scan scan -> scanned(scan);
      case Filter filter -> rows(filter.input()) * OTHER_CONDITION;
      case Aggregate aggregate ->
          aggregate.keys().isEmpty() ? 1 : rows(aggregate.input()) / ROWS_PER_KEY;
      case TopN top -> Math.min((double) top.count(), rows(top.input()));
      case Limit limit -> Math.min((double) limit.count(), rows(limit.input()));
      case Unary unary -> rows(unary.input());
      case HashJoin join -> joined(join, rows(join.probe()), rows(join.build()));
      case Plan.Union union -> union.inputs().stream().mapToDouble(this::rows).sum();
      case Plan.Apply apply -> rows(apply.input());
      case Plan.Recursive recursive -> rows(recursive.anchor());
      case Join _, Plan.Previous _, Receive _ -> 0;
    };
  }

  private double scanned(Scan scan) {
    TableSchema table = scan.table();
    double all = Math.max(1, tableRows.applyAsDouble(scan));
    double rows = all;
    Map<Integer, Integer> valuesByColumn = new HashMap<>();
    for (Expression condition : scan.conditions()) {
      int values = valuesAllowed(condition);
      if (values == 0) {
        rows *= OTHER_CONDITION;
      } else {
        valuesByColumn.merge(condition.inputColumns().getFirst(), values, Math::min);
      }
    }
    for (var entry : valuesByColumn.entrySet()) {
      double share =
          leadsAnIndex(table, entry.getKey())
              ? Math.min(EQUALITY, ROWS_PER_INDEXED_VALUE / all)
              : EQUALITY;
      rows *= Math.min(1, share * entry.getValue());
    }
    for (IndexSchema index : table.indexes()) {
      if (index.isUnique() && valuesByColumn.keySet().containsAll(index.columns())) {
        double keys =
            index.columns().stream().mapToDouble(valuesByColumn::get).reduce(1, (a, b) -> a * b);
        rows = Math.min(rows, keys);
      }
    }
    return Math.max(rows, 1);
  }

  /** To how many constants a condition holds one column; 0 if it is of another kind. */
  private static int valuesAllowed(Expression condition) {
    boolean equality =
        condition instanceof InList
            || (condition instanceof Comparison comparison
                && comparison.operator() == ComparisonOperator.EQUAL);
    return equality && condition.inputColumns().size() == 1 ? condition.children().size() - 1 : 0;
  }

  private static boolean leadsAnIndex(TableSchema table, int column) {
    return (!table.sortKey().isEmpty() && table.sortKey().getFirst().column() == column)
        || table.shardKey().equals(List.of(column))
        || table.indexes().stream().anyMatch(index -> index.columns().getFirst() == column);
  }

  double joined(HashJoin join, double probeRows, double buildRows) {
    double rows = probeRows * buildRows;
    if (!join.keys().isEmpty()) {
      rows /= Math.max(1, distinctKeys(join).orElse(Math.min(probeRows, buildRows)));
    }
    rows *= join.residual().isEmpty() ? 1 : OTHER_CONDITION;
    double preserved =
        switch (join.preserved()) {
          case NEITHER -> 1;
          case PROBE -> probeRows;
          case BUILD -> buildRows;
          case BOTH -> Math.max(probeRows, buildRows);
        };
    return Math.clamp(Math.max(rows, preserved), 0, Long.MAX_VALUE);
  }

  /** One table refers to the other: the one in which the keys are unique, or else the smaller. */
  private OptionalDouble distinctKeys(HashJoin join) {
    List<KeySource> sources =
        Stream.concat(
                sources(join.probe(), plainColumns(join.keys().stream().map(JoinKey::probe))),
                sources(join.build(), plainColumns(join.keys().stream().map(JoinKey::build))))
            .toList();
    OptionalDouble unique =
        sources.stream().filter(KeySource::unique).mapToDouble(KeySource::rows).max();
    return unique.isPresent() || sources.size() < 2
        ? unique
        : sources.stream().mapToDouble(KeySource::rows).min();
  }

  private Stream<KeySource> sources(Plan plan, List<Integer> columns) {
    if (columns.isEmpty()) {
      return Stream.empty();
    }
    return switch (plan) {
      case Scan scan -> {
        List<Integer> stored = columns.stream().map(scan.columns()::get).toList();
        yield Stream.of(
            new KeySource(
                tableRows.applyAsDouble(scan),
                scan.table().indexes().stream()
                    .anyMatch(index -> index.isUnique() && stored.containsAll(index.columns()))));
      }
      case Project project ->
          sources(project.input(), plainColumns(columns.stream().map(project.outputs()::get)));
      case Aggregate _ -> Stream.empty();
      case Unary unary -> sources(unary.input(), columns);
      case HashJoin join -> {
        int width = join.probe().types().size();
        List<Integer> both = columns.stream().map(join.columns()::get).toList();
        yield Stream.concat(
            sources(join.probe(), both.stream().filter(column -> column < width).toList()),
            sources(
                join.build(),
                both.stream()
                    .filter(column -> column >= width)
                    .map(column -> column - width)
                    .toList()));
      }
      default -> Stream.empty();
    };
  }

  private static List<Integer> plainColumns(Stream<Expression> expressions) {
    return expressions
        .filter(ColumnRef.class::isInstance)
        .map(column -> ((ColumnRef) column).index())
        .toList();
  }
}
