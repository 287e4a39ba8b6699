package io.teraleaf.sql;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.Statistics;
import io.teraleaf.sql.session.ValueStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Knows what a test has put into it. */
public final class FakeStatistics implements Statistics {
  public final Map<String, Long> rowsByTable = new HashMap<>();

  /** By {@code table.column}. */
  public final Map<String, Integer> distinctByColumn = new HashMap<>();

  /** The share that any conditions let pass, given a run's parameters. */
  public Function<List<Value>, OptionalDouble> share = _ -> OptionalDouble.empty();

  public long version;

  @Override
  public long rows(TableSchema table) {
    return rowsByTable.getOrDefault(table.name(), 0L);
  }

  @Override
  public long version(TableSchema table) {
    return version;
  }

  @Override
  public Optional<ValueStatistics> values(TableSchema table, List<Integer> columns) {
    String names =
        columns.stream()
            .map(column -> table.columns().get(column).name())
            .collect(Collectors.joining(","));
    return Optional.ofNullable(distinctByColumn.get(table.name() + "." + names))
        .map(distinct -> new ValueStatistics(distinct, 0, false));
  }

  @Override
  public OptionalDouble share(
      TableSchema table, List<Expression> conditions, List<Value> parameters) {
    return share.apply(parameters);
  }
}
