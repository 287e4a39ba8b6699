package io.teraleaf.cluster.simulation.workload;

import io.teraleaf.cluster.simulation.machines.Machine;
import io.teraleaf.cluster.simulation.runtime.Chance;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Recovery;
import io.teraleaf.cluster.transaction.StatementScope;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.CompileMode;
import io.teraleaf.execution.query.ExecutionOptions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Runs statements on one aggregator, as a session does. */
final class Statements {
  private static final Duration LOCK_WAIT = Duration.ofSeconds(10);
  private static final List<Integer> COLUMNS = List.of(0, 1, 2);

  private final Machine.Life life;

  private final String database;

  Statements(Machine.Life life, String database) {
    this.life = life;
    this.database = database;
  }

  Transaction begin(boolean readOnly) {
    life.aggregator().awaitLease();
    return life.aggregator()
        .begin(Chance.oneIn(3) ? Isolation.REPEATABLE_READ : Isolation.READ_COMMITTED, readOnly);
  }

  void optimize(String table, OptimizeMode mode) {
    life.aggregator().awaitLease();
    Scheduler.note("optimize " + table + " " + mode);
    life.aggregator().optimize(table(table), mode);
  }

  TableSchema table(String name) {
    return life.aggregator().catalog().requireTable(database, name);
  }

  /** Runs a statement, and again after each failover that allows it. */
  <T> T run(Transaction transaction, Function<StatementScope, T> work) {
    life.aggregator().awaitLease();
    Recovery recovery = new Recovery(() -> false);
    while (true) {
      try (StatementScope statement = transaction.startStatement(LOCK_WAIT)) {
        T result = work.apply(statement);
        statement.complete();
        return result;
      } catch (SqlException e) {
        if (transaction.isRolledBack() || !recovery.allowsRetry(transaction, e)) {
          throw e;
        }
        Scheduler.note("a statement starts over: " + e.getMessage());
        Scheduler.count("statements retried");
      }
    }
  }

  /** Makes a change, and again after each conflict that allows it. */
  void run(Transaction transaction, Change change) {
    run(
        transaction,
        statement -> {
          while (!attempt(statement, change)) {
            statement.restart();
          }
          return change;
        });
  }

  private boolean attempt(StatementScope statement, Change change) {
    try {
      apply(statement, change);
      statement.flush();
      return true;
    } catch (SqlException e) {
      if (e.code() != ErrorCode.WRITE_CONFLICT || !statement.canRetry()) {
        throw e;
      }
      return false;
    }
  }

  private void apply(StatementScope statement, Change change) {
    TableSchema table = table(change.table());
    if (change.kind() == Change.Kind.INSERT) {
      List<Row> rows =
          LongStream.range(change.from(), change.to())
              .mapToObj(id -> new Row(id, change.amount()))
              .toList();
      statement.insert(table, Schema.batchOf(rows));
      return;
    }
    Batch found =
        query(
            statement, new Plan.Scan(table, List.of(0, 1, 2, RowIds.COLUMN), conditionsOf(change)));
    Scheduler.note(found.size() + " rows are found to " + change);
    ColumnVector rowIds = found.column(COLUMNS.size());
    if (change.kind() == Change.Kind.DELETE) {
      statement.delete(table, rowIds, COLUMNS, found.select(COLUMNS));
    } else {
      List<Row> changed =
          Row.allOf(found).stream()
              .map(row -> new Row(row.id(), row.value() + change.amount()))
              .toList();
      statement.update(table, rowIds, found.select(COLUMNS), Schema.batchOf(changed));
    }
  }

  private static List<Expression> conditionsOf(Change change) {
    return change.count() == 1
        ? List.of(idIs(ComparisonOperator.EQUAL, change.from()))
        : List.of(
            idIs(ComparisonOperator.GREATER_OR_EQUAL, change.from()),
            idIs(ComparisonOperator.LESS, change.to()));
  }

  private static Expression idIs(ComparisonOperator operator, long id) {
    return new Expression.Comparison(
        operator,
        new Expression.ColumnRef(0, SqlType.BIGINT),
        new Expression.Literal(Value.of(id), SqlType.BIGINT));
  }

  List<Row> read(StatementScope statement, String table) {
    return Row.allOf(query(statement, new Plan.Scan(table(table), List.of(0, 1), List.of())));
  }

  private Batch query(StatementScope statement, Plan fragment) {
    BatchBuilder all = new BatchBuilder(fragment.types(), 1);
    try (QueryContext context =
            life.executor()
                .newContext(
                    new Bindings(List.of(), List.of(), 0, "UTC"),
                    new ExecutionOptions(false, CompileMode.NEVER, 64L << 20, false),
                    new Warnings());
        ResultStream result =
            statement.query(new Query(new Plan.Gather(fragment), List.of()), context)) {
      for (Batch batch = result.next(); batch != null; batch = result.next()) {
        all.append(batch);
      }
    }
    return all.build();
  }
}
