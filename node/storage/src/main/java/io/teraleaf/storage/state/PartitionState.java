package io.teraleaf.storage.state;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.storage.columnstore.ColumnTable;
import io.teraleaf.storage.rowstore.RowTable;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import java.time.Duration;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the log's changes add up to: tables, prepared transactions and decisions. Live changes and
 * replayed ones take the same path. One lock guards it all.
 */
public final class PartitionState {
  /** A replay frees old versions after this many changes. */
  private static final int CHANGES_BETWEEN_RELEASES = 4096;

  private final HybridClock clock;
  private final TableFactory factory;
  private final Tables tables;
  private final Ledger ledger;

  /** The timestamps of the partition's own readers. */
  private final NavigableSet<Long> pinned = new TreeSet<>();

  private long newestTimestamp;
  private long oldestReader = Long.MIN_VALUE;
  private long replayedChanges;
  private boolean closed;
  private @Nullable Throwable applyFailure;

  public PartitionState(HybridClock clock, TableFactory factory) {
    this.clock = clock;
    this.factory = factory;
    tables = new Tables(factory);
    ledger = new Ledger(factory.memory());
  }

  /** Gives the timestamp for a commit or prepare; readers from then on wait for its outcome. */
  public synchronized long announce(long transactionId, List<Write> writes, long aboveTimestamp) {
    requireUsable();
    long rowstoreBytes = 0;
    for (Write write : writes) {
      tables.requireNotDropped(write.tableId());
      if (tables.get(write.tableId()) instanceof RowTable table
          && !(write instanceof Write.Deletes)) {
        rowstoreBytes += write.rawBytes();
        table.requireRoom(rowstoreBytes);
      }
    }
    clock.observe(aboveTimestamp);
    long timestamp = clock.next();
    ledger.announce(transactionId, timestamp, writes);
    return timestamp;
  }

  /** Stops readers from waiting for a transaction, unless it is prepared. */
  public synchronized void withdraw(long transactionId) {
    ledger.withdraw(transactionId);
    notifyAll();
  }

  /** Fails if a reader could not be served, or a transaction's outcome could not be told. */
  public synchronized void requireUsable() {
    if (closed) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "The partition has been closed or dropped");
    }
    if (applyFailure != null) {
      throw new SqlException(
          ErrorCode.STORAGE_FAILURE,
          "The partition is behind its log until the node is restarted: " + applyFailure,
          applyFailure);
    }
  }

  public synchronized boolean isUsable() {
    return !closed && applyFailure == null;
  }

  public synchronized long newestTimestamp() {
    return newestTimestamp;
  }

  /** A table at a timestamp, without waiting; null if it has had no write here. */
  public synchronized @Nullable Reading read(long tableId, long timestamp) {
    TableStore table = find(tableId);
    List<Undecided> pending = List.of();
    if (timestamp != TableVersion.LATEST) {
      clock.observe(timestamp);
      pending = ledger.undecidedOn(tableId, timestamp);
    }
    return table == null ? null : new Reading(table.schema(), table.at(timestamp), pending);
  }

  /** Waits until the transactions have committed or aborted. */
  public synchronized void await(List<Undecided> transactions, long deadlineNanos) {
    for (Undecided transaction : transactions) {
      while (ledger.isUndecided(transaction.transactionId())) {
        long left = deadlineNanos - System.nanoTime();
        if (left <= 0) {
          throw new SqlException(
              ErrorCode.LOCK_WAIT_TIMEOUT,
              "Lock wait timeout exceeded: a commit that this statement may see is still undecided");
        }
        try {
          TimeUnit.NANOSECONDS.timedWait(this, left);
        } catch (InterruptedException e) {
          Thread.currentThread().interrupt();
          throw SqlException.interrupted();
        }
      }
    }
  }

  /** Looks at a table under the lock; empty if there is none. */
  public synchronized <T> Optional<T> inspect(long tableId, Function<TableStore, T> reader) {
    requireUsable();
    return Optional.ofNullable(tables.get(tableId)).map(reader);
  }

  /** Looks at every table under the lock; a closed partition has none. */
  public synchronized <T> List<T> inspectAll(Function<TableStore, T> reader) {
    return tables.all().stream().map(reader).toList();
  }

  public synchronized <T> Optional<T> inspectColumnstore(
      long tableId, Function<ColumnTable, T> reader) {
    requireUsable();
    return tables.columnstore(tableId).map(reader);
  }

  public synchronized <T> List<T> inspectColumnstores(Function<ColumnTable, T> reader) {
    return tables.all().stream()
        .filter(ColumnTable.class::isInstance)
        .map(table -> reader.apply((ColumnTable) table))
        .toList();
  }

  /** See {@link TableStore#requireRoom}. */
  public synchronized void requireRoom(long tableId, long rawBytes) {
    TableStore table = find(tableId);
    if (table != null) {
      table.requireRoom(rawBytes);
    }
  }

  public synchronized void requireNotDropped(long tableId) {
    tables.requireNotDropped(tableId);
  }

  public static SqlException tableChanged() {
    return new SqlException(
        ErrorCode.TABLE_CHANGED, "Table definition has changed, please retry transaction");
  }

  /** Null if the table has had no write here; fails if it was dropped. */
  public synchronized @Nullable TableSchema schemaOf(long tableId) {
    TableStore table = find(tableId);
    return table == null ? null : table.schema();
  }

  /** Drops a table that has nothing here, which needs no record; false if it does exist. */
  public synchronized boolean dropIfAbsent(long tableId) {
    if (tables.get(tableId) != null) {
      return false;
    }
    tables.drop(tableId);
    return true;
  }

  /** Null unless the transaction is prepared. */
  public synchronized Change.@Nullable Prepare preparedAs(long transactionId) {
    requireUsable();
    return ledger.preparedAs(transactionId);
  }

  public synchronized List<Change.Prepare> prepared() {
    requireUsable();
    return ledger.prepared();
  }

  public synchronized boolean hasDecision(long transactionId) {
    requireUsable();
    return ledger.hasDecision(transactionId);
  }

  /** Of a transaction that has ended here, and could only commit above {@code floor}. */
  public synchronized Outcome outcomeOf(long transactionId, long floor) {
    requireUsable();
    return ledger.outcomeOf(transactionId, floor);
  }

  public synchronized List<Decision> decisions() {
    requireUsable();
    return ledger.decisions();
  }

  /** Whether a flush or a merge may have become due since the last call. */
  public boolean takeUpkeepDue() {
    return tables.takeUpkeepDue();
  }

  /** Gives a new timestamp, whose versions are kept until {@link #unpin}. */
  public synchronized long pin() {
    clock.observe(oldestReader);
    long timestamp = clock.next();
    pinned.add(timestamp);
    return timestamp;
  }

  public synchronized void unpin(long timestamp) {
    pinned.remove(timestamp);
  }

  public synchronized void releaseBefore(long timestamp) {
    oldestReader =
        Math.max(oldestReader, pinned.isEmpty() ? timestamp : Math.min(timestamp, pinned.first()));
    tables.releaseBefore(oldestReader);
  }

  /** See {@link ColumnTable#evictRetiredBuffer}. */
  public synchronized boolean evictRetiredBuffer(long tableId, Duration grace) {
    return tables.columnstore(tableId).map(table -> table.evictRetiredBuffer(grace)).orElse(false);
  }

  /** Lets go of all files and memory. */
  public synchronized void close() {
    closed = true;
    tables.close();
    ledger.close();
    notifyAll();
  }

  /** The files of what a replayed change retires may be gone already. */
  synchronized void replay(Change change) {
    apply(change);
    if (change instanceof Change.Replace || ++replayedChanges % CHANGES_BETWEEN_RELEASES == 0) {
      releaseBefore(newestTimestamp);
    }
  }

  synchronized void apply(Change change) {
    requireUsable();
    try {
      switch (change) {
        case Change.DefineTable(TableSchema schema) -> tables.define(schema);
        case Change.DropTable(long tableId) -> tables.drop(tableId);
        case Change.Commit commit -> commit(commit);
        case Change.Prepare prepare -> {
          observe(prepare.timestamp());
          ledger.prepare(prepare);
        }
        case Change.CommitPrepared(long transactionId, long timestamp) ->
            endPrepared(transactionId).ifPresent(writes -> add(writes, timestamp));
        case Change.AbortPrepared(long transactionId) ->
            endPrepared(transactionId)
                .ifPresent(writes -> Write.runsOf(writes).forEach(Run::discard));
        case Change.ForgetDecision(long transactionId) -> ledger.forgetDecision(transactionId);
        case Change.SealBuffer(long tableId) ->
            tables.columnstore(tableId).ifPresent(ColumnTable::sealBuffer);
        case Change.Replace replace -> replace(replace);
      }
    } catch (RuntimeException | Error e) {
      applyFailure = e;
      throw e;
    }
  }

  synchronized void capture(StateImage image) {
    requireUsable();
    tables.capture(image);
    image.rest.writeLong(newestTimestamp);
    ledger.write(image.rest);
  }

  synchronized void restore(ByteReader in) {
    tables.read(in);
    observe(in.readLong());
    ledger.read(in, factory.folder(), newestTimestamp);
    ledger.prepared().forEach(prepare -> observe(prepare.timestamp()));
  }

  private @Nullable TableStore find(long tableId) {
    requireUsable();
    TableStore table = tables.get(tableId);
    if (table == null) {
      tables.requireNotDropped(tableId);
    }
    return table;
  }

  private void commit(Change.Commit commit) {
    add(commit.writes(), commit.timestamp());
    ledger.noteCommit(commit);
    withdraw(commit.transactionId());
  }

  private Optional<List<Write>> endPrepared(long transactionId) {
    Optional<List<Write>> writes = ledger.endPrepared(transactionId);
    writes.ifPresent(_ -> withdraw(transactionId));
    return writes;
  }

  private void add(List<Write> writes, long timestamp) {
    observe(timestamp);
    tables.commit(writes, timestamp);
  }

  private void replace(Change.Replace replace) {
    tables.replace(replace, oldestReader);
    for (Change.PreparedDeletes moved : replace.toDelete()) {
      ledger.addDeletes(moved.transactionId(), new Write.Deletes(replace.tableId(), moved.rows()));
    }
  }

  private void observe(long timestamp) {
    newestTimestamp = Math.max(newestTimestamp, timestamp);
    clock.observe(timestamp);
  }
}
