package io.teraleaf.storage;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.columnstore.ColumnVersion;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.TableFactory;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableStore;
import io.teraleaf.storage.table.TableVersion;
import io.teraleaf.storage.transaction.Commits;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import io.teraleaf.storage.transaction.Snapshots;
import io.teraleaf.storage.transaction.Staging;
import io.teraleaf.storage.transaction.Transactions;
import io.teraleaf.storage.transaction.WriteStep;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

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
  private final Commits commits;
  private final Snapshots snapshots;
  private final IndexWork indexes;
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
    folder =
        new SegmentFolder(
            resources.disk, directory, resources.conditions, resources.segmentWriters);
    state =
        new PartitionState(
            resources.clock,
            new TableFactory(folder, resources.memory, resources.rowstoreMemory, resources.limits));
    try {
      if (create) {
        Journal.initialize(resources.disk, directory, state);
      }
      journal =
          new Journal(resources.disk, directory, folder, state, resources.logSyncCount::increment);
    } catch (RuntimeException e) {
      state.close();
      folder.abandon();
      throw e;
    }
    Staging staging =
        new Staging(
            folder,
            resources.memory,
            resources.limits,
            gate::requireOpen,
            resources::noteBulkWrite);
    transactions = new Transactions(staging, resources.clock, state, journal);
    commits = new Commits(resources.clock, state, journal, transactions);
    snapshots = new Snapshots(folder, state, transactions, resources.options.waitLimit());
    indexes = new IndexWork(state);
    flusher = new Flusher(resources, folder, state, journal, commits);
    merger = new Merger(resources, folder, state, commits, gate);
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
  public void append(WriteStep step, TableSchema table, Batch rows) {
    gate.run(() -> transactions.append(step, table, rows));
  }

  @Override
  public boolean[] lock(WriteStep step, TableSchema table, long[] addresses, LockPolicy policy) {
    return gate.call(() -> transactions.lock(step, table, addresses, policy));
  }

  @Override
  public void delete(WriteStep step, TableSchema table, long[] addresses) {
    gate.run(() -> transactions.delete(step, table, addresses));
  }

  @Override
  public KeyMatches lockKeys(WriteStep step, TableSchema table, IndexSchema index, Batch keys) {
    return gate.call(() -> transactions.lockKeys(step, table, index, keys));
  }

  @Override
  public void undoFrom(long transactionId, int step) {
    changeIfOpen(() -> transactions.undoFrom(transactionId, step));
  }

  @Override
  public List<LockWait> waits() {
    return transactions.waits();
  }

  @Override
  public void interrupt(long transactionId, SqlException reason) {
    transactions.interrupt(transactionId, reason);
  }

  @Override
  public void writeOut(long transactionId) {
    gate.run(() -> commits.writeOut(transactionId));
  }

  @Override
  public long commit(long transactionId) {
    return change(() -> commits.commit(transactionId, 0, /* decides= */ false));
  }

  @Override
  public long prepare(long transactionId, int home) {
    return change(() -> commits.prepare(transactionId, home));
  }

  @Override
  public long commitAsHome(long transactionId, long aboveTimestamp) {
    return change(() -> commits.commit(transactionId, aboveTimestamp, /* decides= */ true));
  }

  @Override
  public void commitPrepared(long transactionId, long timestamp) {
    change(() -> commits.commitPrepared(transactionId, timestamp));
  }

  @Override
  public void sync() {
    gate.run(journal::sync);
  }

  @Override
  public void abort(long transactionId) {
    changeIfOpen(() -> commits.abort(transactionId));
  }

  @Override
  public void abortActive() {
    changeIfOpen(transactions::abortActive);
  }

  @Override
  public OptionalLong resolve(long transactionId) {
    return change(() -> commits.resolve(transactionId));
  }

  @Override
  public void forget(long transactionId) {
    gate.runIfOpen(() -> commits.forget(transactionId));
  }

  @Override
  public List<InDoubt> inDoubt() {
    return state.prepared().stream()
        .map(prepare -> new InDoubt(prepare.transactionId(), prepare.timestamp(), prepare.home()))
        .toList();
  }

  @Override
  public List<Decision> decisions() {
    return state.decisions();
  }

  @Override
  public TableSnapshot snapshot(long tableId, ReadView view, @Nullable Seek seek) {
    TableSnapshot snapshot = snapshots.take(tableId, view, seek);
    // Closing aborts transactions, whose own rows would then be missing.
    if (!gate.isOpen()) {
      snapshot.close();
      gate.requireOpen();
    }
    return snapshot;
  }

  @Override
  public void releaseBefore(long timestamp) {
    state.releaseBefore(timestamp);
    transactions.releaseBefore(timestamp);
    afterChange();
  }

  @Override
  public Set<Long> tableIds() {
    state.requireUsable();
    return new LinkedHashSet<>(state.inspectAll(table -> table.schema().id()));
  }

  @Override
  public TableStats tableStats(long tableId) {
    return state.inspect(tableId, TableStore::stats).orElse(TableStats.EMPTY);
  }

  @Override
  public List<SegmentDescription> segmentsOf(long tableId) {
    try (ColumnVersion version =
        state.inspectColumnstore(tableId, table -> table.at(TableVersion.LATEST)).orElse(null)) {
      return version == null ? List.of() : version.describeSegments();
    }
  }

  @Override
  public void redefine(TableSchema table) {
    change(() -> transactions.redefine(table));
  }

  @Override
  public void buildIndex(
      TableSchema table, IndexSchema index, double coreShare, BooleanSupplier cancelled) {
    change(() -> {
      transactions.redefine(table);
      try {
        indexes.build(table.id(), index.id(), new Pace(coreShare, checkOf(table, cancelled)));
      } finally {
        // The target may have moved meanwhile, to one that is left to the background.
        upkeep.request();
      }
    });
  }

  @Override
  public IndexCoverage coverageOf(long tableId, long indexId) {
    return gate.call(() -> indexes.coverage(tableId, indexId));
  }

  @Override
  public void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    change(() -> {
      transactions.redefine(table);
      snapshots.verifyUnique(table.id(), index, checkOf(table, cancelled));
    });
  }

  private Runnable checkOf(TableSchema table, BooleanSupplier cancelled) {
    return merger.checkOf(table.id(), cancelled);
  }

  @Override
  public void dropTable(long tableId) {
    change(() -> {
      if (!state.dropIfAbsent(tableId)) {
        journal.record(new Change.DropTable(tableId));
      }
      transactions.forgetTable(tableId);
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
    return state.inspectAll(TableStore::stats).stream().reduce(TableStats.EMPTY, TableStats::plus);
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
    // This ends lock waits, which the gate would otherwise wait for.
    transactions.abortActive();
    gate.close();
    resources.memory.unregister(this);
    transactions.abortActive();
  }

  private void release() {
    journal.close();
    transactions.close();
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
