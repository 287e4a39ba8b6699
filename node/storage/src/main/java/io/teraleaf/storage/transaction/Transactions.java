package io.teraleaf.storage.transaction;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SnapshotBuilder;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;

/** The active transactions of a partition, and its part in the commit protocol. */
public final class Transactions {
  private final Staging staging;
  private final PartitionState state;
  private final Journal journal;
  private final Map<Long, Transaction> active = new ConcurrentHashMap<>();

  public Transactions(Staging staging, PartitionState state, Journal journal) {
    this.staging = staging;
    this.state = state;
    this.journal = journal;
  }

  public void begin(long id) {
    if (id == ReadView.NO_TRANSACTION || state.isPrepared(id)) {
      throw new IllegalArgumentException("transaction " + id + " cannot begin");
    }
    active.computeIfAbsent(id, _ -> new Transaction(staging));
  }

  public void append(long id, int statement, TableSchema table, Batch rows) {
    Transaction transaction = require(id);
    transaction.enterStatement(statement);
    try {
      requireShape(table, rows);
      if (!state.hasTable(table.id())) {
        journal.record(new Change.CreateTable(table));
      }
      if (rows.size() > 0) {
        transaction.append(statement, table, rows);
      }
    } catch (RuntimeException | Error e) {
      transaction.failStatement(statement);
      throw e;
    }
  }

  public void undoStatement(long id, int statement) {
    Transaction transaction = active.get(id);
    if (transaction != null) {
      transaction.undoStatement(statement);
    }
  }

  /** Adds the rows that the view's own transaction has appended. */
  public void addVisible(long tableId, ReadView view, SnapshotBuilder snapshot) {
    Transaction transaction = active.get(view.transactionId());
    if (transaction != null) {
      transaction.addVisible(tableId, view.statement(), snapshot);
    }
  }

  public long commit(long id, long aboveTimestamp, boolean decides) {
    return finish(
        id,
        aboveTimestamp,
        writes -> timestamp -> new Change.Commit(id, timestamp, decides, writes));
  }

  public long prepare(long id, int home) {
    return finish(id, 0, writes -> timestamp -> new Change.Prepare(id, timestamp, home, writes));
  }

  public void commitPrepared(long id, long timestamp) {
    if (state.isPrepared(id)) {
      journal.record(new Change.CommitPrepared(id, timestamp));
    }
  }

  public void abort(long id) {
    abortOrAwait(id);
    if (state.isPrepared(id)) {
      journal.record(new Change.AbortPrepared(id));
    }
  }

  public void abortActive() {
    active.values().removeIf(Transaction::abortIfActive);
  }

  public OptionalLong resolve(long id) {
    abortOrAwait(id);
    OptionalLong decision = state.decisionOf(id);
    if (decision.isEmpty()) {
      journal.settle();
    }
    return decision;
  }

  public void forget(long id) {
    if (state.decisionOf(id).isPresent()) {
      journal.recordLazily(new Change.ForgetDecision(id));
    }
  }

  public void offer(Consumer<Reclaimable> offers) {
    active.values().forEach(transaction -> transaction.offer(offers));
  }

  private void abortOrAwait(long id) {
    Transaction transaction = active.get(id);
    if (transaction != null) {
      if (!transaction.abortIfActive()) {
        transaction.awaitEnd();
      }
      active.remove(id, transaction);
    }
  }

  private long finish(
      long id, long aboveTimestamp, Function<List<Write>, LongFunction<Change>> change) {
    Transaction transaction = require(id);
    transaction.startFinishing();
    try {
      List<Write> writes = transaction.takeWrites();
      long timestamp = announce(id, writes, aboveTimestamp);
      journal.record(change.apply(writes).apply(timestamp));
      return timestamp;
    } catch (RuntimeException | Error e) {
      state.withdraw(id);
      throw e;
    } finally {
      transaction.end();
      active.remove(id, transaction);
    }
  }

  private long announce(long id, List<Write> writes, long aboveTimestamp) {
    try {
      return state.announce(id, writes, aboveTimestamp);
    } catch (SqlException e) {
      Write.runsOf(writes).forEach(Run::discard);
      throw e;
    }
  }

  private Transaction require(long id) {
    Transaction transaction = active.get(id);
    if (transaction == null) {
      throw Transaction.rolledBack("a partition that it wrote to has aborted it or was restarted");
    }
    return transaction;
  }

  /** Rows of another shape would be logged, and then fail every replay. */
  private static void requireShape(TableSchema table, Batch rows) {
    boolean fits = rows.columns().size() == table.columns().size();
    for (int index = 0; fits && index < table.columns().size(); index++) {
      ColumnVector column = rows.column(index);
      fits =
          column.layout() == table.columns().get(index).type().layout()
              && column.size() >= rows.size();
    }
    if (!fits) {
      throw new IllegalArgumentException("the rows do not have the columns of " + table.name());
    }
  }
}
