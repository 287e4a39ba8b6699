package io.teraleaf.server.session;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.index.TableAlteration;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.mysql.handler.Completion;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.TableChange;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** ALTER TABLE and RENAME TABLE: the queries that they run, and the connection's part in them. */
final class Alterations implements TableAlteration.Rows {
  /** What a failover does to a transaction. */
  private static final Set<ErrorCode> PASSING =
      Set.of(
          ErrorCode.DEADLOCK,
          ErrorCode.SNAPSHOT_TOO_OLD,
          ErrorCode.NODE_UNAVAILABLE,
          ErrorCode.TRANSACTION_ROLLED_BACK,
          ErrorCode.COMMIT_OUTCOME_UNKNOWN);

  private final Services services;
  private final SessionState state;
  private final SessionTransaction transaction;
  private final ReadStatements reads;
  private final WriteStatements writes;
  private final Request request;
  private long copiedRows;

  Alterations(
      Services services,
      SessionState state,
      SessionTransaction transaction,
      ReadStatements reads,
      WriteStatements writes,
      Request request) {
    this.services = services;
    this.state = state;
    this.transaction = transaction;
    this.reads = reads;
    this.writes = writes;
    this.request = request;
  }

  Completion run(Statement.AlterTables statement, Definitions definitions) {
    for (TableChange change : statement.tables()) {
      change.altered().indexes().forEach(index -> Definitions.check(index.condition()));
    }
    List<TableChange> temporary =
        statement.tables().stream().filter(change -> change.table().isTemporary()).toList();
    temporary.forEach(change -> requireFreeName(change.altered(), temporary));
    long lastInsertId = state.lastInsertId;
    try {
      definitions.alterTables(statement, this, request.warnings());
    } finally {
      state.lastInsertId = lastInsertId;
      transaction.rollback();
    }
    temporary.forEach(change -> state.temporaryTables.forget(change.table()));
    temporary.forEach(change -> state.temporaryTables.add(change.altered()));
    return new Completion(
        copiedRows,
        "Records: %d  Duplicates: 0  Warnings: %d"
            .formatted(copiedRows, request.warnings().count()));
  }

  /** The catalog does not know the names of temporary tables. */
  private void requireFreeName(TableSchema altered, List<TableChange> changes) {
    if (state
        .temporaryTables
        .find(altered.database(), altered.name())
        .filter(holder -> changes.stream().noneMatch(change -> change.table().id() == holder.id()))
        .isPresent()) {
      throw Catalog.nameTaken(altered.name());
    }
  }

  @Override
  public void check(TableChange change) {
    require(change.requirements());
  }

  private void require(List<TableChange.Requirement> requirements) {
    for (TableChange.Requirement requirement : requirements) {
      if (firstValue(requirement.violations()).isPresent()) {
        throw new SqlException(requirement.code(), requirement.message());
      }
    }
  }

  @Override
  public void copy(TableChange.Copy copy, TableSchema target) {
    copiedRows += writes.insert(copy.insert(target, copy.rows()), request, false).affectedRows();
    transaction.commit();
  }

  /** Whether or not a try has committed, another does no harm. */
  @Override
  public long catchUp(TableChange change, TableSchema target, TableSchema log) {
    TableChange.Copy copy = requireNonNull(change.copy());
    TableChange.Replay replay = requireNonNull(change.replay());
    RetryLimit retries = new RetryLimit(Duration.ZERO);
    while (firstValue(replay.anyNote(log)).isPresent()) {
      try {
        transaction.beginRepeatable();
        writes.change(replay.staleRows(target, log), request, false);
        writes.insert(copy.insert(target, replay.freshRows(log)), request, false);
        long notes = writes.change(replay.allNotes(log), request, false).affectedRows();
        transaction.commit();
        return notes;
      } catch (SqlException e) {
        transaction.rollback();
        if (!PASSING.contains(e.code()) || !retries.allowAnother()) {
          throw e;
        }
      }
    }
    return 0;
  }

  @Override
  public void verify(TableChange change, TableSchema result) {
    require(change.rules().apply(result));
  }

  @Override
  public long nextValue(TableChange change, TableChange.Counter counter) {
    Query largest = counter.largest();
    if (largest == null) {
      return after(services.aggregator().sequences().of(change.table()).last());
    }
    long used =
        switch (firstValue(largest).orElse(Value.NULL)) {
          case Value.OfLong(long value) -> Math.max(value, 0);
          case Value.OfWide(BigInteger value) -> value.longValue();
          default -> 0;
        };
    long wanted = change.altered().options().firstAutoIncrement();
    return Long.compareUnsigned(wanted, used) > 0 ? wanted : after(used);
  }

  /** The counter is unsigned, and stays at its end. */
  private static long after(long last) {
    return last == -1 ? last : last + 1;
  }

  /** Read in a transaction of its own, also without autocommit. */
  private Optional<Value> firstValue(Query query) {
    Optional<Value> first =
        reads.read(
            query,
            request,
            false,
            rows -> {
              Batch batch = rows.next();
              while (batch != null && batch.size() == 0) {
                batch = rows.next();
              }
              return Optional.ofNullable(batch).map(found -> found.column(0).get(0));
            });
    transaction.commit();
    return first;
  }
}
