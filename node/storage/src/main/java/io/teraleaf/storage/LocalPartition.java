package io.teraleaf.storage;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SnapshotBuilder;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableVersions;
import io.teraleaf.storage.transaction.Staging;
import io.teraleaf.storage.transaction.Transactions;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Puts the parts of a partition together, and sees to its opening and closing. */
final class LocalPartition implements Partition, WriteMemory.Holder {
  private static final System.Logger LOGGER = System.getLogger(LocalPartition.class.getName());

  private final Path directory;
  private final Resources resources;
  private final Runnable onGone;
  private final Gate gate = new Gate();
  private final SegmentFolder folder;
  private final PartitionState state;
  private final Journal journal;
  private final Transactions transactions;
  private final Flusher flusher;
  private final Merger merger;
  private final Upkeep upkeep;

  /**
   * Recovers the partition.
   *
   * @param onGone runs once the folder may be opened again
   */
  LocalPartition(Path directory, Resources resources, boolean create, Runnable onGone) {
    this.directory = directory;
    this.resources = resources;
    this.onGone = onGone;
    folder = new SegmentFolder(resources.disk, directory, resources.segmentWriters);
    state = new PartitionState(resources.clock, folder, resources.memory, resources.limits);
    try {
      if (create) {
        Journal.initialize(resources.disk, directory, state);
      }
      journal =
          new Journal(resources.disk, directory, folder, state, resources.logSyncCount::increment);
    } catch (RuntimeException e) {
      state.close();
      throw e;
    }
    Staging staging =
        new Staging(
            folder,
            resources.memory,
            resources.limits,
            gate::requireOpen,
            resources::noteBulkWrite);
    transactions = new Transactions(staging, state, journal);
    flusher = new Flusher(resources, folder, state, journal);
    merger = new Merger(resources, folder, state, journal, gate);
    upkeep = new Upkeep(directory, resources, state, gate, flusher, merger);
  }

  void start() {
    resources.memory.register(this);
    upkeep.request();
  }

  @Override
  public void begin(long transactionId) {
    gate.run(() -> transactions.begin(transactionId));
  }

  @Override
  public void append(long transactionId, int statement, TableSchema table, Batch rows) {
    gate.run(() -> transactions.append(transactionId, statement, table, rows));
  }

  @Override
  public void undoStatement(long transactionId, int statement) {
    changeIfOpen(() -> transactions.undoStatement(transactionId, statement));
  }

  @Override
  public long commit(long transactionId) {
    return change(() -> transactions.commit(transactionId, 0, /* decides= */ false));
  }

  @Override
  public long prepare(long transactionId, int home) {
    return change(() -> transactions.prepare(transactionId, home));
  }

  @Override
  public long commitAsHome(long transactionId, long aboveTimestamp) {
    return change(() -> transactions.commit(transactionId, aboveTimestamp, /* decides= */ true));
  }

  @Override
  public void commitPrepared(long transactionId, long timestamp) {
    change(() -> transactions.commitPrepared(transactionId, timestamp));
  }

  @Override
  public void abort(long transactionId) {
    changeIfOpen(() -> transactions.abort(transactionId));
  }

  @Override
  public void abortActive() {
    changeIfOpen(transactions::abortActive);
  }

  @Override
  public OptionalLong resolve(long transactionId) {
    return change(() -> transactions.resolve(transactionId));
  }

  @Override
  public void forget(long transactionId) {
    gate.runIfOpen(() -> transactions.forget(transactionId));
  }

  @Override
  public List<InDoubt> inDoubt() {
    return state.inDoubt();
  }

  @Override
  public List<Decision> decisions() {
    return state.decisions();
  }

  @Override
  public TableSnapshot snapshot(long tableId, ReadView view) {
    SnapshotBuilder snapshot = new SnapshotBuilder(folder);
    try {
      state.addVisible(tableId, view.timestamp(), resources.options.waitLimit(), snapshot);
      transactions.addVisible(tableId, view, snapshot);
      // Closing aborts transactions, whose own rows would then be missing.
      gate.requireOpen();
      return snapshot.open();
    } catch (RuntimeException e) {
      snapshot.release();
      throw e;
    }
  }

  @Override
  public void releaseBefore(long timestamp) {
    state.releaseBefore(timestamp);
    folder.sweep();
  }

  @Override
  public Set<Long> tableIds() {
    return state.tableIds();
  }

  @Override
  public TableStats tableStats(long tableId) {
    return state.inspect(tableId, TableVersions::stats).orElse(TableStats.EMPTY);
  }

  @Override
  public void dropTable(long tableId) {
    change(() -> {
      if (!state.dropIfAbsent(tableId)) {
        journal.record(new Change.DropTable(tableId));
      }
    });
  }

  @Override
  public void optimize(long tableId, OptimizeMode mode, BooleanSupplier cancelled) {
    try {
      gate.run(() -> {
        flusher.flush(tableId);
        if (mode != OptimizeMode.FLUSH) {
          merger.optimize(tableId, mode == OptimizeMode.FULL, cancelled);
        }
      });
    } finally {
      upkeep.request();
    }
  }

  @Override
  public void checkpoint() {
    change(flusher::checkpoint);
  }

  @Override
  public void maintain() {
    gate.run(upkeep::runNow);
  }

  @Override
  public void offer(Consumer<Reclaimable> offers) {
    if (gate.isOpen()) {
      Consumer<Reclaimable> gated =
          offer ->
              offers.accept(new Reclaimable(offer.bytes(), () -> changeIfOpen(offer.reclaim())));
      transactions.offer(gated);
      flusher.offer(gated);
    }
  }

  boolean isOpen() {
    return gate.isOpen();
  }

  TableStats stats() {
    return state.inspectAll(TableVersions::stats).stream()
        .reduce(TableStats.EMPTY, TableStats::plus);
  }

  long logBytes() {
    return journal.logBytes();
  }

  @Override
  public synchronized void drop() {
    gate.run(() -> DroppedFolders.mark(resources.disk, directory));
    stopWrites();
    release();
    folder.whenUnused(() -> {
      tolerate("deleted", () -> DroppedFolders.delete(resources.disk, directory));
      onGone.run();
    });
  }

  @Override
  public synchronized void close() {
    if (!gate.isOpen()) {
      return;
    }
    stopWrites();
    try {
      if (journal.hasChanges()) {
        tolerate("checkpointed", flusher::checkpoint);
      }
    } finally {
      release();
      onGone.run();
    }
  }

  private void stopWrites() {
    gate.close();
    resources.memory.unregister(this);
    transactions.abortActive();
  }

  private void release() {
    journal.close();
    state.close();
    folder.sweep();
  }

  /** For work whose failure loses nothing. */
  private void tolerate(String what, Runnable work) {
    try {
      work.run();
    } catch (SqlException e) {
      LOGGER.log(Level.WARNING, "{0} could not be {1}: {2}", directory, what, e.getMessage());
    }
  }

  private <T> T change(Supplier<T> work) {
    try {
      return gate.call(work);
    } finally {
      afterChange();
    }
  }

  private void change(Runnable work) {
    try {
      gate.run(work);
    } finally {
      afterChange();
    }
  }

  private void changeIfOpen(Runnable work) {
    try {
      gate.runIfOpen(work);
    } finally {
      afterChange();
    }
  }

  private void afterChange() {
    folder.sweep();
    upkeep.requestIfDue();
  }
}
