package io.teraleaf.storage;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.replica.Replica;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.Arrangement;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableSnapshot;
import io.teraleaf.storage.table.TableStats;
import io.teraleaf.storage.table.TableUsage;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import io.teraleaf.storage.transaction.WriteStep;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes a partition's calls to its copy on this node, or to that copy's role as the primary. */
final class LocalPartition implements Partition {

  private final LocalReplica copy;
  private final PartitionState state;
  private final IndexWork indexes;
  private final TableSurvey survey;

  LocalPartition(LocalReplica copy) {
    this.copy = copy;
    state = copy.state;
    indexes = new IndexWork(copy, this::redefine);
    survey = new TableSurvey(state);
  }

  @Override
  public Replica replica() {
    return copy;
  }

  @Override
  public List<Long> active() {
    PrimaryRole primary = copy.primary();
    return primary == null ? List.of() : List.copyOf(primary.transactions.openIds());
  }

  @Override
  public void begin(long transactionId) {
    run(primary -> primary.begin(transactionId));
  }

  @Override
  public void append(WriteStep step, TableSchema table, Batch rows) {
    run(primary -> primary.transactions.append(step, table, rows));
  }

  @Override
  public boolean[] lock(WriteStep step, TableSchema table, long[] addresses, LockPolicy policy) {
    return copy.requirePrimary()
        .read(primary -> primary.transactions.lock(step, table, addresses, policy));
  }

  @Override
  public void delete(WriteStep step, TableSchema table, long[] addresses) {
    run(primary -> primary.transactions.delete(step, table, addresses));
  }

  @Override
  public KeyMatches lockKeys(WriteStep step, TableSchema table, IndexSchema index, Batch keys) {
    return copy.requirePrimary()
        .read(primary -> primary.transactions.lockKeys(step, table, index, keys));
  }

  @Override
  public boolean[] findKeys(WriteStep step, TableSchema table, IndexSchema index, Batch keys) {
    return copy.requirePrimary()
        .read(primary -> primary.transactions.findKeys(step, table, index, keys));
  }

  @Override
  public void undoFrom(long transactionId, int step) {
    changeIfPrimary(primary -> primary.transactions.undoFrom(transactionId, step));
  }

  @Override
  public List<LockWait> waits() {
    PrimaryRole primary = copy.primary();
    return primary == null ? List.of() : primary.transactions.waits();
  }

  @Override
  public void interrupt(long transactionId, SqlException reason) {
    PrimaryRole primary = copy.primary();
    if (primary != null) {
      primary.transactions.interrupt(transactionId, reason);
    }
  }

  @Override
  public void writeOut(long transactionId) {
    run(primary -> primary.commits.writeOut(transactionId));
  }

  @Override
  public long commit(long transactionId) {
    return finish(primary -> primary.commit(transactionId, 0, /* decides= */ false));
  }

  @Override
  public long prepare(long transactionId, int home) {
    return finish(primary -> primary.prepare(transactionId, home));
  }

  @Override
  public long commitAsHome(long transactionId, long aboveTimestamp) {
    return finish(primary -> primary.commit(transactionId, aboveTimestamp, /* decides= */ true));
  }

  @Override
  public void commitPrepared(long transactionId, long timestamp) {
    change(primary -> primary.commits.commitPrepared(transactionId, timestamp));
  }

  @Override
  public void sync() {
    run(primary -> {
      copy.journal.sync();
      primary.followers.requireCurrent();
    });
  }

  @Override
  public void abort(long transactionId) {
    changeIfPrimary(primary -> primary.commits.abort(transactionId));
  }

  @Override
  public void abortIfActive(long transactionId) {
    changeIfPrimary(primary -> primary.transactions.abortIfActive(transactionId));
  }

  @Override
  public Outcome outcome(long transactionId, long floor) {
    return copy.requirePrimary().outcome(transactionId, floor);
  }

  @Override
  public void forget(long transactionId) {
    changeIfPrimary(primary -> primary.commits.forget(transactionId));
  }

  @Override
  public List<InDoubt> inDoubt() {
    return copy.requirePrimary().read(_ -> state.prepared()).stream()
        .map(prepare -> new InDoubt(prepare.transactionId(), prepare.timestamp(), prepare.home()))
        .toList();
  }

  @Override
  public List<Decision> decisions() {
    return copy.requirePrimary().read(_ -> state.decisions());
  }

  @Override
  public TableSnapshot snapshot(long tableId, ReadView view, @Nullable Seek seek) {
    return copy.requirePrimary().snapshot(tableId, view, seek);
  }

  @Override
  public TableSnapshot snapshot(TableSchema table, ReadView view, @Nullable Seek seek) {
    PrimaryRole primary = copy.requirePrimary();
    if (table.stored().isAsDeclared()) {
      return primary.snapshot(table.id(), view, seek);
    }
    Arrangement arrangement = primary.call(_ -> survey.arrangementOf(table));
    return arrangement.of(primary.snapshot(table.id(), view, arrangement.allow(seek)));
  }

  @Override
  public void releaseBefore(long timestamp) {
    state.releaseBefore(timestamp);
    PrimaryRole primary = copy.primary();
    if (primary != null) {
      primary.transactions.releaseBefore(timestamp);
    }
    copy.afterChange();
  }

  @Override
  public Set<Long> tableIds() {
    state.requireUsable();
    return new LinkedHashSet<>(state.inspectAll(table -> table.schema().id()));
  }

  @Override
  public TableStats tableStats(long tableId) {
    return survey.stats(tableId);
  }

  @Override
  public TableUsage tableUsage(long tableId) {
    return survey.usage(tableId, copy.requirePrimary().merger.isDue(tableId));
  }

  @Override
  public Batch sample(TableSchema table, RowSampler.Request request, long seed) {
    return survey.sample(table, request, seed);
  }

  @Override
  public List<SegmentDescription> segmentsOf(long tableId) {
    return survey.segments(tableId);
  }

  @Override
  public void redefine(TableSchema table) {
    change(primary -> primary.transactions.redefine(table));
  }

  @Override
  public void buildIndex(
      TableSchema table,
      IndexSchema index,
      boolean anew,
      double coreShare,
      BooleanSupplier cancelled) {
    try {
      copy.gate.run(() -> indexes.build(table, index.id(), anew, coreShare, cancelled));
    } finally {
      // The target may have moved meanwhile, to one that is left to the background.
      copy.upkeep.request();
      copy.afterChange();
    }
  }

  @Override
  public IndexCoverage coverageOf(long tableId, long indexId) {
    return copy.gate.call(() -> indexes.coverage(tableId, indexId));
  }

  @Override
  public void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    change(primary -> {
      primary.transactions.redefine(table);
      primary.snapshots.verifyUnique(
          table.id(), index, primary.gate.checkOf(state, table.id(), cancelled));
      primary.followers.requireCurrent();
    });
  }

  @Override
  public void dropTable(long tableId) {
    change(primary -> {
      if (!state.dropIfAbsent(tableId)) {
        copy.journal.record(new Change.DropTable(tableId));
      }
      primary.transactions.forgetTable(tableId);
    });
  }

  @Override
  public void optimize(
      long tableId, OptimizeMode mode, double coreShare, BooleanSupplier cancelled) {
    try {
      run(primary -> {
        primary.flusher.flush(tableId);
        if (mode != OptimizeMode.FLUSH) {
          primary.merger.optimize(tableId, mode == OptimizeMode.FULL, coreShare, cancelled);
        }
      });
    } finally {
      copy.upkeep.request();
    }
  }

  @Override
  public void checkpoint() {
    try {
      copy.gate.run(copy.upkeep::checkpoint);
    } finally {
      copy.afterChange();
    }
  }

  @Override
  public void maintain() {
    copy.gate.run(copy.upkeep::runNow);
  }

  @Override
  public void drop() {
    copy.drop();
  }

  @Override
  public void close() {
    copy.close();
  }

  private void run(Consumer<PrimaryRole> work) {
    copy.requirePrimary()
        .call(primary -> {
          work.accept(primary);
          return true;
        });
  }

  private <T> T finish(Function<PrimaryRole, T> work) {
    try {
      return work.apply(copy.requirePrimary());
    } finally {
      copy.afterChange();
    }
  }

  private void change(Consumer<PrimaryRole> work) {
    try {
      run(work);
    } finally {
      copy.afterChange();
    }
  }

  private void changeIfPrimary(Consumer<PrimaryRole> work) {
    PrimaryRole primary = copy.primary();
    try {
      if (primary != null) {
        primary.gate.runIfOpen(() -> work.accept(primary));
      }
    } finally {
      copy.afterChange();
    }
  }
}
