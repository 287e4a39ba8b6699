package io.teraleaf.storage.transaction;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.TableStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The transactions of a partition that have not ended, with their writes and locks. */
public final class Transactions {
  private final Staging staging;
  private final HybridClock clock;
  private final PartitionState state;
  private final Journal journal;
  private final Map<Long, PartitionTransaction> open = new ConcurrentHashMap<>();
  private final Map<Long, TableLocks> locks = new ConcurrentHashMap<>();

  /** Gives the prepared transactions that recovery has found their locks and keys back. */
  public Transactions(Staging staging, HybridClock clock, PartitionState state, Journal journal) {
    this.staging = staging;
    this.clock = clock;
    this.state = state;
    this.journal = journal;
    state.prepared().forEach(this::restore);
  }

  public void begin(long id) {
    if (id == ReadView.NO_TRANSACTION || state.preparedAs(id) != null) {
      throw new IllegalArgumentException("transaction " + id + " cannot begin");
    }
    open.computeIfAbsent(id, _ -> new PartitionTransaction(id, staging));
  }

  /** Those that have not ended, prepared ones too. A view. */
  public Set<Long> openIds() {
    return Collections.unmodifiableSet(open.keySet());
  }

  public void append(WriteStep step, TableSchema table, Batch rows) {
    change(
        step,
        table,
        own -> {
          requireShape(table, rows);
          if (rows.size() > 0) {
            Insertion.append(staging, state, own, step, table, rows);
          }
        });
  }

  public void delete(WriteStep step, TableSchema table, long[] addresses) {
    change(
        step,
        table,
        own -> {
          // The step is charged under the latch, where nobody can wait for room.
          staging.memory().awaitRoom(OwnDeletes.STEP_BYTES, staging.checkAlive());
          new RowLocking(state, own, step, addresses, LockPolicy.WAIT, /* deleting= */ true)
              .run(table);
        });
  }

  public boolean[] lock(WriteStep step, TableSchema table, long[] addresses, LockPolicy policy) {
    TableWrites own = writesOf(enter(step), table);
    return new RowLocking(state, own, step, addresses, policy, /* deleting= */ false).run(table);
  }

  public KeyMatches lockKeys(WriteStep step, TableSchema table, IndexSchema index, Batch keys) {
    TableWrites own = writesOf(enter(step), table);
    return new KeyLocking(state, own, step, table, index, keys).lockAndRead(clock.next());
  }

  public boolean[] findKeys(WriteStep step, TableSchema table, IndexSchema index, Batch keys) {
    TableWrites own = writesOf(enter(step), table);
    return new KeySearch(state, own, index, Keys.of(table, index, keys)).find(step);
  }

  public void undoFrom(long id, int step) {
    PartitionTransaction transaction = open.get(id);
    if (transaction != null) {
      transaction.undoFrom(step);
    }
  }

  /** Takes a newer version of a table that has had a write here. */
  public void redefine(TableSchema table) {
    TableSchema known = state.schemaOf(table.id());
    if (known != null && known.version() < table.version()) {
      journal.record(new Change.DefineTable(table));
    }
  }

  public List<LockWait> waits() {
    List<LockWait> waits = new ArrayList<>();
    locks.values().forEach(table -> table.addWaits(waits));
    return waits;
  }

  public void interrupt(long id, SqlException reason) {
    PartitionTransaction transaction = open.get(id);
    if (transaction != null) {
      transaction.tables().forEach(writes -> writes.locks.interrupt(id, reason));
    }
  }

  public void abortIfActive(long id) {
    PartitionTransaction transaction = open.get(id);
    if (transaction != null && transaction.abortIfActive()) {
      open.remove(id, transaction);
    }
  }

  public void abortActive() {
    open.values().removeIf(PartitionTransaction::abortIfActive);
  }

  public void releaseBefore(long timestamp) {
    locks.values().forEach(table -> table.releaseBefore(timestamp));
  }

  public void offer(Consumer<Reclaimable> offers) {
    open.values()
        .forEach(transaction -> transaction.tables().forEach(writes -> writes.offer(offers)));
    locks.values().forEach(table -> table.offer(offers));
  }

  /** For a table that has been dropped. */
  public void forgetTable(long tableId) {
    Optional.ofNullable(locks.remove(tableId)).ifPresent(TableLocks::close);
  }

  /** Lets go of all files and memory. What is prepared stays so in the log. */
  public void close() {
    List.copyOf(open.values()).forEach(this::end);
    locks.values().forEach(TableLocks::close);
  }

  @Nullable PartitionTransaction find(long id) {
    return open.get(id);
  }

  PartitionTransaction require(long id) {
    PartitionTransaction transaction = open.get(id);
    if (transaction == null) {
      throw PartitionTransaction.rolledBack(
          "a partition that it wrote to has aborted it or was restarted");
    }
    return transaction;
  }

  void end(PartitionTransaction transaction) {
    transaction.end();
    open.remove(transaction.id, transaction);
  }

  TableLocks locksOf(long tableId) {
    TableLocks known = locks.get(tableId);
    return known != null
        ? known
        : locks.computeIfAbsent(tableId, _ -> new TableLocks(tableId, staging));
  }

  private PartitionTransaction enter(WriteStep step) {
    PartitionTransaction transaction = require(step.transactionId());
    transaction.enter(step);
    return transaction;
  }

  private void change(WriteStep step, TableSchema table, Consumer<TableWrites> work) {
    PartitionTransaction transaction = enter(step);
    try {
      work.accept(writesOf(transaction, table));
    } catch (RuntimeException | Error e) {
      transaction.fail(step);
      throw e;
    }
  }

  private TableWrites writesOf(PartitionTransaction transaction, TableSchema table) {
    TableSchema known = state.schemaOf(table.id());
    if (known == null || known.version() < table.version()) {
      journal.record(new Change.DefineTable(table));
    }
    return transaction.writesTo(locksOf(table.id()));
  }

  private void restore(Change.Prepare prepare) {
    PartitionTransaction transaction = new PartitionTransaction(prepare.transactionId(), staging);
    for (Write write : prepare.writes()) {
      state
          .inspect(write.tableId(), TableStore::schema)
          .ifPresent(table -> {
            TableWrites writes = transaction.writesTo(locksOf(table.id()));
            writes.locks.run(() -> {
              writes.locks.enlist(writes);
              writes.restore(table, write);
            });
          });
    }
    transaction.markPrepared();
    open.put(transaction.id, transaction);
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
