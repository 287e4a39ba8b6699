package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Reference;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/**
 * CREATE TABLE and DROP TABLE. Unless they say TEMPORARY, they first commit the open transaction.
 */
final class TableDefinitions {
  private final Aggregator aggregator;
  private final SessionState state;
  private final Cancellation cancellation;
  private final TemporaryTables temporary;
  private final SessionTransaction transaction;
  private final WriteStatements writes;

  TableDefinitions(
      Aggregator aggregator,
      SessionState state,
      SessionTransaction transaction,
      WriteStatements writes,
      Cancellation cancellation) {
    this.aggregator = aggregator;
    this.state = state;
    this.cancellation = cancellation;
    temporary = state.temporaryTables;
    this.transaction = transaction;
    this.writes = writes;
  }

  Completion create(Statement.CreateTable create, Request request) {
    TableSchema table = create.table();
    table.indexes().forEach(index -> Definitions.check(index.condition()));
    temporary.forgetIfLost(table.database(), table.name());
    boolean isChild = !table.constraints().foreignKeys().isEmpty();
    if (create.temporary()) {
      if (isChild) {
        throw Constraints.temporaryChild();
      }
      transaction.requireWritable();
      temporary.requireRoom();
      return temporary.find(table.database(), table.name()).isPresent()
          ? exists(create, request)
          : createAside(create, request);
    }
    transaction.commitBeforeDefinition();
    if (create.filling() == null && !isChild) {
      return aggregator.createTable(table, create.ifNotExists())
          ? Completion.NONE
          : exists(create, request);
    }
    try {
      return aggregator.catalog().hasName(table.database(), table.name())
          ? exists(create, request)
          : createAside(create, request);
    } catch (SqlException failure) {
      transaction.rollback();
      if (failure.code() != ErrorCode.TABLE_EXISTS) {
        throw failure;
      }
      return exists(create, request);
    }
  }

  Completion replace(Statement.CreateTable create, Request request) {
    TableSchema table = create.table();
    table.indexes().forEach(index -> Definitions.check(index.condition()));
    transaction.commitBeforeDefinition();
    List<TableName> old = List.of(new TableName(table.database(), table.name()));
    var _ =
        aggregator.dropTables(
            old, true, catalog -> ForeignKeyChecks.of(state).allowDrop(old, catalog));
    return create(create, request);
  }

  private static Completion exists(Statement.CreateTable create, Request request) {
    SqlException taken = Catalog.nameTaken(create.table().name());
    if (!create.ifNotExists()) {
      throw taken;
    }
    request.warnings().note(taken.code(), taken.getMessage());
    return Completion.NONE;
  }

  /**
   * The table gets its name only once it is filled, so that nobody sees a part of the rows; and
   * once all who write to its parents know of it.
   */
  private Completion createAside(Statement.CreateTable create, Request request) {
    TableSchema table = aggregator.ownedTables().create(create.table());
    try {
      awaitWritersOfParents(table);
      Statement.Filling filling = create.filling();
      Completion completion =
          filling == null
              ? Completion.NONE
              : writes.insert(
                  new Statement.Insert(
                      table,
                      filling.columns(),
                      new InsertSource.FromQuery(filling.rows()),
                      filling.onDuplicate()),
                  request,
                  false);
      if (create.temporary()) {
        temporary.add(table);
      } else {
        transaction.commit();
        aggregator.ownedTables().share(table);
      }
      return completion;
    } catch (RuntimeException | Error failure) {
      retire(List.of(table));
      throw failure;
    }
  }

  private void awaitWritersOfParents(TableSchema child) {
    Catalog catalog = aggregator.catalog();
    ForeignKeyChecks.of(state).requireParents(child, catalog);
    for (TableSchema parent : Reference.parentsOf(child, catalog.databaseOf(child))) {
      aggregator
          .indexes()
          .awaitOlderWriters(parent, state.variables.lockWait(), cancellation::isCancelled);
    }
  }

  Completion drop(Statement.DropTables drop, Warnings warnings) {
    if (!drop.onlyTemporary()) {
      transaction.commitBeforeDefinition();
    }
    List<TableSchema> own = new ArrayList<>();
    List<TableName> others = new ArrayList<>();
    for (TableName name : drop.tables()) {
      if (!temporary.forgetIfLost(name.database(), name.name())) {
        temporary
            .find(name.database(), name.name())
            .ifPresentOrElse(own::add, () -> others.add(name));
      }
    }
    List<TableName> missing =
        drop.onlyTemporary() || others.isEmpty()
            ? others
            : aggregator.dropTables(
                others,
                drop.ifExists(),
                catalog -> ForeignKeyChecks.of(state).allowDrop(others, catalog));
    if (!missing.isEmpty() && !drop.ifExists()) {
      throw new SqlException(ErrorCode.UNKNOWN_TABLE, unknown(missing));
    }
    retire(own);
    missing.forEach(name -> warnings.note(ErrorCode.UNKNOWN_TABLE, unknown(List.of(name))));
    return Completion.NONE;
  }

  private void retire(List<TableSchema> tables) {
    tables.forEach(temporary::retire);
    if (!transaction.isOpen()) {
      temporary.purge();
    }
  }

  private static String unknown(List<TableName> names) {
    return names.stream()
        .map(name -> name.database() + "." + name.name())
        .collect(Collectors.joining(",", "Unknown table '", "'"));
  }
}
