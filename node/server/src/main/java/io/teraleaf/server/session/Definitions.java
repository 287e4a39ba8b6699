package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.index.TableAlteration;
import io.teraleaf.cluster.placement.Dealing;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.pruning.IndexConditions;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.statement.Statement;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The statements that change the catalog. Each first commits the open transaction. */
final class Definitions {
  private final Services services;
  private final Aggregator aggregator;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;

  Definitions(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation) {
    this.services = services;
    this.aggregator = services.aggregator();
    this.cancellation = cancellation;
    this.state = state;
    this.transaction = transaction;
  }

  Completion createDatabase(Statement.CreateDatabase create, Warnings warnings) {
    transaction.commitBeforeDefinition();
    String name = create.name();
    if (!aggregator.createDatabase(
        name,
        create.layout().partitions(),
        catalog ->
            Dealing.redundancy(catalog, create.layout().replicas(), create.layout().minInSync()),
        create.collation(),
        create.ifNotExists())) {
      warnings.note(
          ErrorCode.DATABASE_EXISTS, "Can't create database '" + name + "'; database exists");
    }
    return new Completion(1, "");
  }

  /** Counts the dropped tables as affected rows, as MySQL does. */
  void setCollation(Statement.SetDatabaseCollation set) {
    transaction.commitBeforeDefinition();
    aggregator.change(_ -> List.of(new CatalogChange.SetCollation(set.name(), set.collation())));
  }

  Completion dropDatabase(Statement.DropDatabase drop, Warnings warnings) {
    transaction.commitBeforeDefinition();
    String name = drop.name();
    int tables =
        aggregator
            .catalog()
            .database(name)
            .map(found -> found.sharedTables().size() + found.objects().views().size())
            .orElse(0);
    if (!aggregator.dropDatabase(name, drop.ifExists())) {
      warnings.note(
          ErrorCode.DROP_MISSING_DATABASE,
          "Can't drop database '" + name + "'; database doesn't exist");
    }
    if (name.equals(state.database)) {
      state.database = null;
    }
    return new Completion(tables, "");
  }

  Completion createIndex(Statement.CreateIndex create, Warnings warnings) {
    check(create.index().condition());
    return changeIndexes(
        create.table(),
        warnings,
        (context, lockWait) ->
            services
                .indexBuilds()
                .create(create.table(), create.index(), context, lockWait, cpuPercent()));
  }

  Completion alterIndex(Statement.AlterIndex alter, Warnings warnings) {
    check(alter.target());
    return changeIndexes(
        alter.table(),
        warnings,
        (context, lockWait) ->
            services.indexBuilds().targets().alter(alter, context, lockWait, cpuPercent()));
  }

  Completion buildIndex(Statement.BuildIndex build, Warnings warnings) {
    return changeIndexes(
        build.table(),
        warnings,
        (context, lockWait) ->
            services.indexBuilds().targets().build(build, context, lockWait, cpuPercent()));
  }

  static void check(@Nullable IndexCondition condition) {
    if (condition != null) {
      IndexConditions.check(condition);
    }
  }

  private int cpuPercent() {
    return state.variables.indexBuildCpuPercent();
  }

  Completion dropIndex(Statement.DropIndex drop, Warnings warnings) {
    return changeIndexes(
        drop.table(),
        warnings,
        (context, lockWait) ->
            services.indexBuilds().drop(drop.table(), drop.index(), context, lockWait));
  }

  void alterTables(Statement.AlterTables alter, TableAlteration.Rows rows, Warnings warnings) {
    try {
      change(
          warnings,
          (context, lockWait) ->
              services.indexBuilds().alteration(context, lockWait, cpuPercent()).run(alter, rows));
    } catch (SqlException e) {
      transaction.noteIfOutdated(e);
      throw e;
    }
  }

  private Completion changeIndexes(
      TableSchema table, Warnings warnings, BiConsumer<QueryContext, Duration> change) {
    try {
      return change(warnings, change);
    } catch (SqlException e) {
      if (aggregator
          .catalog()
          .table(table.database(), table.catalogName())
          .filter(newest -> newest.revision() > table.revision())
          .isPresent()) {
        transaction.noteIfOutdated(e);
      }
      throw e;
    }
  }

  private Completion change(Warnings warnings, BiConsumer<QueryContext, Duration> change) {
    transaction.commitBeforeDefinition();
    Bindings none = new Bindings(List.of(), List.of(), 0, state.timeZone());
    try (QueryContext context =
        services.executor().newContext(none, state.variables.executionOptions(false), warnings)) {
      return cancellation.during(
          context::cancel,
          () -> {
            change.accept(context, state.variables.lockWait());
            return Completion.NONE;
          });
    }
  }

  Completion truncate(TableSchema table) {
    transaction.commitBeforeDefinition();
    Statement.TableName name = new Statement.TableName(table.database(), table.catalogName());
    ForeignKeyChecks checks = ForeignKeyChecks.of(state);
    aggregator.truncate(name, catalog -> checks.allowTruncate(name, catalog));
    return Completion.NONE;
  }

  Report optimize(Statement.Optimize optimize) {
    transaction.commitBeforeDefinition();
    optimize
        .tables()
        .forEach(table ->
            aggregator.optimize(
                table, optimize.mode(), optimize.leaf(), cpuPercent(), cancellation::isCancelled));
    return Report.maintained("optimize", optimize.tables());
  }

  Report analyze(Statement.Analyze analyze) {
    transaction.commitBeforeDefinition();
    analyze.tables().forEach(aggregator.samples()::forget);
    return Report.maintained("analyze", analyze.tables());
  }
}
