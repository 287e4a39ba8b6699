package io.teraleaf.sql.optimizer;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.session.ValueStatistics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The rows and values that scans give. An equality is judged by the column's distinct values if
 * those are about equally common, so that the estimate holds for any parameter. Other conditions
 * are tried together on a sample.
 */
final class ScanEstimates {
  private static final double ROWS_PER_INDEXED_VALUE = 50;

  /** So few rows are not worth a sample, which a cached plan may have to consult for each run. */
  private static final double FEW_ROWS = 100;

  private record Question(String database, String table, List<Expression> conditions) {}

  private final SessionFacts facts;
  private final Map<Question, Double> shares = new HashMap<>();

  ScanEstimates(SessionFacts facts) {
    this.facts = facts;
  }

  double rows(Plan.Scan scan) {
    return Math.max(1, tableRows(scan) * share(scan, scan.conditions()));
  }

  /** The columns are the scan's own. */
  Spread spread(Plan.Scan scan, List<Integer> columns) {
    List<Integer> stored = columns.stream().map(scan.columns()::get).distinct().sorted().toList();
    double share =
        share(
            scan,
            scan.conditions().stream()
                .filter(condition -> Conditions.readsOnly(condition, stored::contains))
                .toList());
    return Spread.of(distinct(scan, stored) * share).thinned(tableRows(scan) * share, rows(scan));
  }

  private double tableRows(Plan.Scan scan) {
    return Math.max(1, facts.rows(scan));
  }

  private double distinct(Plan.Scan scan, List<Integer> stored) {
    double rows = tableRows(scan);
    if (stored.contains(RowIds.COLUMN)
        || uniqueKeysAmong(scan.table(), stored).findAny().isPresent()) {
      return rows;
    }
    return facts
        .values(scan.table(), stored)
        .map(values -> Math.min(rows, values.distinct()))
        .orElse(Math.pow(rows, 2.0 / 3));
  }

  private static Stream<IndexSchema> uniqueKeysAmong(
      TableSchema table, Collection<Integer> columns) {
    return table.indexes().stream()
        .filter(index -> index.isUnique() && columns.containsAll(index.columns()));
  }

  private double share(Plan.Scan scan, List<Expression> conditions) {
    if (conditions.isEmpty()) {
      return 1;
    }
    return shares.computeIfAbsent(
        new Question(scan.table().database(), scan.table().name(), conditions),
        _ -> share(scan.table(), tableRows(scan), conditions));
  }

  private double share(TableSchema table, double rows, List<Expression> conditions) {
    Map<Integer, Expression> equalities = new LinkedHashMap<>();
    List<Expression> others = new ArrayList<>();
    for (Expression condition : conditions) {
      if (!isEquality(condition)
          || equalities.putIfAbsent(condition.inputColumns().getFirst(), condition) != null) {
        others.add(condition);
      }
    }
    OptionalDouble keys =
        uniqueKeysAmong(table, equalities.keySet())
            .mapToDouble(index ->
                index.columns().stream()
                    .mapToDouble(column -> valuesAllowed(requireNonNull(equalities.get(column))))
                    .reduce(1, (product, values) -> product * values))
            .min();
    if (keys.isPresent()) {
      return Math.min(1, keys.getAsDouble() / rows);
    }
    double share = 1;
    for (Map.Entry<Integer, Expression> each : equalities.entrySet()) {
      ValueStatistics values = facts.values(table, List.of(each.getKey())).orElse(null);
      if (values != null && values.skewed() && canBeSampled(each.getValue())) {
        others.add(each.getValue());
        continue;
      }
      double ofOne =
          values == null
              ? guessedShareOfValue(table, each.getKey(), rows)
              : (1 - values.nullShare()) / Math.max(1, values.distinct());
      share *= Math.min(1, ofOne * valuesAllowed(each.getValue()));
    }
    boolean few = rows > FEW_ROWS && rows * share <= FEW_ROWS;
    return share * (few ? Guesses.share(others) : sampled(table, others));
  }

  private double sampled(TableSchema table, List<Expression> conditions) {
    List<Expression> tried = new ArrayList<>();
    List<Expression> guessed = new ArrayList<>();
    conditions.forEach(condition -> (canBeSampled(condition) ? tried : guessed).add(condition));
    double share =
        tried.isEmpty() ? 1 : facts.share(table, List.copyOf(tried)).orElse(Guesses.share(tried));
    return share * Guesses.share(guessed);
  }

  private static boolean canBeSampled(Expression condition) {
    return Conditions.readsOnly(condition, column -> column != RowIds.COLUMN)
        && condition
            .descendants()
            .noneMatch(part ->
                part instanceof Expression.OuterRef
                    || part instanceof Expression.ScalarSubquery
                    || part instanceof Expression.InSubquery);
  }

  /** Whether it holds a column, perhaps converted, to one or several constants. */
  private static boolean isEquality(Expression condition) {
    Predicate<Expression> isColumn =
        side ->
            (side instanceof Expression.Cast cast ? cast.operand() : side)
                    instanceof Expression.ColumnRef column
                && column.index() != RowIds.COLUMN;
    return condition instanceof Expression.InList in
        ? isColumn.test(in.operand()) && in.candidates().stream().allMatch(Expression::isConstant)
        : Conditions.equality(condition, isColumn, Expression::isConstant).isPresent();
  }

  private static int valuesAllowed(Expression equality) {
    return equality instanceof Expression.InList in ? in.candidates().size() : 1;
  }

  private static double guessedShareOfValue(TableSchema table, int column, double rows) {
    boolean indexed =
        (!table.sortKey().isEmpty() && table.sortKey().getFirst().column() == column)
            || table.shardKey().equals(List.of(column))
            || table.indexes().stream().anyMatch(index -> index.columns().getFirst() == column);
    return indexed ? Math.min(Guesses.EQUALITY, ROWS_PER_INDEXED_VALUE / rows) : Guesses.EQUALITY;
  }
}
