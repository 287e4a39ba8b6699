package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.TableSamples;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.SessionView;
import io.teraleaf.sql.session.Statistics;
import io.teraleaf.sql.session.ValueStatistics;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A session's statistics, from the samples that its aggregator keeps. */
record SampledStatistics(Services services, SessionView session) implements Statistics {
  private static final ExecutionOptions OPTIONS =
      new ExecutionOptions(true, CompileMode.NEVER, 16 << 20, false);

  @Override
  public long rows(TableSchema table) {
    return services.aggregator().sizes().approximateRows(table);
  }

  @Override
  public long version(TableSchema table) {
    return services.aggregator().samples().version(table);
  }

  @Override
  public Optional<ValueStatistics> values(TableSchema table, List<Integer> columns) {
    return services.aggregator().samples().of(table, columns).map(TableSamples.Sample::values);
  }

  @Override
  public OptionalDouble share(
      TableSchema table, List<Expression> conditions, List<Value> parameters) {
    Expression all = Expressions.allOf(conditions);
    List<Integer> columns = all.inputColumns();
    return services
        .aggregator()
        .samples()
        .of(table, columns)
        .map(sample -> share(sample.rows(), Plans.renumbered(all, columns::indexOf), parameters))
        .orElse(OptionalDouble.empty());
  }

  private OptionalDouble share(Batch rows, Expression condition, List<Value> parameters) {
    long nowMicros = ChronoUnit.MICROS.between(Instant.EPOCH, services.wallClock().instant());
    Bindings bindings = new Bindings(parameters, List.of(), nowMicros, session.timeZone());
    try (QueryContext context = services.executor().newContext(bindings, OPTIONS, new Warnings())) {
      Evaluator evaluator = context.prepare(condition);
      int passed = 0;
      for (int from = 0; from < rows.size(); from += Batch.TARGET_ROWS) {
        Batch part = rows.slice(from, Math.min(Batch.TARGET_ROWS, rows.size() - from));
        LongVector truth = (LongVector) evaluator.evaluate(part);
        for (int row = 0; row < part.size(); row++) {
          passed += truth.values()[row] != 0 && !truth.isNull(row) ? 1 : 0;
        }
      }
      return OptionalDouble.of(Math.max(0.5, passed) / rows.size());
    } catch (SqlException _) {
      // The query itself may never come to the row that failed.
      return OptionalDouble.empty();
    }
  }
}
