package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.backup.BackupResult;
import io.teraleaf.cluster.backup.BackupSummary;
import io.teraleaf.cluster.backup.Backups;
import io.teraleaf.cluster.placement.Dealing;
import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.statement.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** BACKUP, RESTORE, SHOW BACKUPS and DROP BACKUP. */
final class BackupStatements {
  private static final SqlType TEXT = SqlType.varchar(1024);
  private static final ResultColumn ID = ResultColumn.of("Id", TEXT);
  private static final List<ResultColumn> SUMMARY =
      List.of(
          ID,
          ResultColumn.of("Database", TEXT),
          ResultColumn.of("Snapshot_time", SqlType.datetime(SqlType.MAX_TIME_SCALE)),
          count("Tables"),
          count("Rows"),
          count("Bytes"));

  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final Cancellation cancellation;

  BackupStatements(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      Cancellation cancellation) {
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.cancellation = cancellation;
  }

  Report backUp(Statement.Backup backup, Warnings warnings) {
    transaction.commitBeforeDefinition();
    BackupResult result =
        run(
            warnings,
            context ->
                services
                    .backups()
                    .backUp(backup.database(), backup.location(), backup.comment(), context));
    services.backupMetrics().taken(result);
    return new Report(
        Lists.concat(SUMMARY, List.of(count("Bytes_written"), count("Bytes_reused"))),
        List.of(
            Lists.concat(
                valuesOf(result.backup()),
                List.of(Value.of(result.bytesWritten()), Value.of(result.bytesReused())))));
  }

  Report restore(Statement.Restore restore, Warnings warnings) {
    transaction.commitBeforeDefinition();
    var order =
        new Backups.RestoreOrder(
            restore.database(),
            restore.id(),
            restore.target(),
            restore.partitions(),
            catalog -> Dealing.redundancy(catalog, restore.replicas(), restore.minInSync()));
    BackupSummary restored =
        run(warnings, context -> services.backups().restore(order, restore.location(), context));
    return new Report(SUMMARY, List.of(valuesOf(restored)));
  }

  Report list(Statement.ShowBackups show, Warnings warnings) {
    return new Report(
        Lists.concat(
            SUMMARY, List.of(ResultColumn.of("Problem", TEXT), ResultColumn.of("Comment", TEXT))),
        run(warnings, context -> services.backups().list(show.location(), context)).stream()
            .map(BackupStatements::rowOf)
            .toList());
  }

  Report drop(Statement.DropBackup drop, Warnings warnings) {
    long freed =
        run(
            warnings,
            context ->
                services.backups().drop(drop.id(), drop.ifExists(), drop.location(), context));
    return new Report(
        List.of(ID, count("Bytes_freed")), List.of(List.of(Value.of(drop.id()), Value.of(freed))));
  }

  private <T> T run(Warnings warnings, Function<QueryContext, T> work) {
    Bindings none = new Bindings(List.of(), List.of(), 0, state.timeZone());
    try (QueryContext context =
        services.executor().newContext(none, state.variables.executionOptions(false), warnings)) {
      return cancellation.during(context, () -> work.apply(context));
    }
  }

  private static List<Value> rowOf(Backups.Listed listed) {
    BackupSummary backup = listed.backup();
    if (backup != null) {
      return Lists.concat(valuesOf(backup), List.of(Value.NULL, Value.of(backup.comment())));
    }
    List<Value> row = new ArrayList<>(Collections.nCopies(SUMMARY.size(), Value.NULL));
    row.set(0, Value.of(listed.id()));
    row.add(Value.of(requireNonNull(listed.problem())));
    row.add(Value.NULL);
    return row;
  }

  private static List<Value> valuesOf(BackupSummary backup) {
    return List.of(
        Value.of(backup.id()),
        Value.of(backup.database()),
        Value.of(backup.snapshotMicros()),
        Value.of(backup.tables()),
        Value.of(backup.rows()),
        Value.of(backup.bytes()));
  }

  private static ResultColumn count(String name) {
    return ResultColumn.of(name, SqlType.BIGINT);
  }
}
