package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.storage.OptimizeMode;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.StorageEngine;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.transaction.KeyMatches;
import io.teraleaf.storage.transaction.LockWait;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The leaf in this process. Every call runs on the caller's thread. */
public final class LocalLeaf implements Leaf {
  private final UUID id;
  private final PartitionStore partitions;
  private final HybridClock clock;
  private final Executor executor;

  /** Recovers the partitions in the folder. */
  public LocalLeaf(NodeFolder folder, StorageEngine engine, HybridClock clock, Executor executor) {
    this.id = folder.nodeId();
    this.partitions = new PartitionStore(folder, engine);
    this.clock = clock;
    this.executor = executor;
    partitions.recover();
  }

  public UUID id() {
    return id;
  }

  /** The last catalog that the leaf was sent. */
  public Optional<Catalog> catalog() {
    return partitions.catalog();
  }

  /** For when the aggregator is lost. Prepared transactions wait for it to return. */
  public void abortOpenTransactions() {
    partitions.all().forEach(Partition::abortActive);
  }

  @Override
  public boolean isReachable() {
    return true;
  }

  @Override
  public boolean isInProcess() {
    return true;
  }

  @Override
  public void createPartitions(List<PartitionId> ids) {
    partitions.create(ids);
  }

  @Override
  public void apply(Catalog catalog) {
    partitions.apply(catalog);
  }

  @Override
  public long exchangeClocks(long timestamp) {
    clock.observe(timestamp);
    return clock.next();
  }

  @Override
  public void releaseBefore(long timestamp) {
    clock.observe(timestamp);
    partitions.all().forEach(partition -> partition.releaseBefore(timestamp));
  }

  @Override
  public ResultStream run(
      Plan fragment, List<BatchStream> inputs, ReadView view, QueryContext context) {
    clock.observe(view.timestamp());
    return executor.runFragment(fragment, inputs, context, new LeafTables(partitions, view));
  }

  @Override
  public void optimize(TableSchema table, Statement.OptimizeMode mode) {
    OptimizeMode depth =
        switch (mode) {
          case FLUSH -> OptimizeMode.FLUSH;
          case MERGE -> OptimizeMode.MERGE;
          case FULL -> OptimizeMode.FULL;
        };
    inEachPartition(table, partition -> partition.optimize(table.id(), depth));
  }

  @Override
  public void buildIndex(
      TableSchema table, IndexSchema index, int cpuPercent, BooleanSupplier cancelled) {
    double cores = Runtime.getRuntime().availableProcessors() * cpuPercent / 100.0;
    double share =
        cpuPercent == 100 ? 1 : Math.min(1, cores / partitions.holding(table, null).size());
    inEachPartition(table, partition -> partition.buildIndex(table, index, share, cancelled));
  }

  @Override
  public IndexCoverage coverage(TableSchema table, long indexId) {
    return partitions.holding(table, null).stream()
        .map(id -> partitions.get(id).coverageOf(table.id(), indexId))
        .reduce(IndexCoverage.EMPTY, IndexCoverage::plus);
  }

  @Override
  public void verifyUnique(TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    inEachPartition(table, partition -> partition.verifyUnique(table, index, cancelled));
  }

  private void inEachPartition(TableSchema table, Consumer<Partition> work) {
    Parallel.forEach(partitions.holding(table, null), id -> work.accept(partitions.get(id)));
  }

  @Override
  public List<PartitionStats> stats(TableSchema table) {
    return partitions.holding(table, null).stream()
        .map(id -> new PartitionStats(id.index(), partitions.get(id).tableStats(table.id())))
        .toList();
  }

  @Override
  public List<PartitionSegment> segments(TableSchema table) {
    return partitions.holding(table, null).stream()
        .flatMap(id ->
            partitions.get(id).segmentsOf(table.id()).stream()
                .map(segment -> new PartitionSegment(id.index(), segment)))
        .toList();
  }

  @Override
  public RowWriter openWriter(WriteTarget target) {
    Partition partition = enter(target);
    TableSchema table = target.table();
    return new RowWriter() {
      @Override
      public void append(Batch rows) {
        partitions.databaseOf(table);
        partition.append(target.step(), table, rows);
      }

      @Override
      public void finish() {
        partitions.databaseOf(table);
      }
    };
  }

  @Override
  public boolean[] lock(WriteTarget target, long[] addresses, LockPolicy policy) {
    return enter(target).lock(target.step(), target.table(), addresses, policy);
  }

  @Override
  public void delete(WriteTarget target, long[] addresses) {
    enter(target).delete(target.step(), target.table(), addresses);
  }

  @Override
  public KeyMatches lockKeys(WriteTarget target, IndexSchema index, Batch keys) {
    return enter(target).lockKeys(target.step(), target.table(), index, keys);
  }

  private Partition enter(WriteTarget target) {
    partitions.databaseOf(target.table());
    Partition partition = partitions.get(target.partition());
    if (target.begins()) {
      partition.begin(target.step().transactionId());
    }
    return partition;
  }

  @Override
  public void undoFrom(PartitionId partition, long transaction, int step) {
    partitions.get(partition).undoFrom(transaction, step);
  }

  @Override
  public List<LockWait> waits() {
    return partitions.all().stream().flatMap(partition -> partition.waits().stream()).toList();
  }

  @Override
  public void interrupt(long transaction, SqlException reason) {
    partitions.all().forEach(partition -> partition.interrupt(transaction, reason));
  }

  @Override
  public void writeOut(PartitionId partition, long transaction) {
    partitions.get(partition).writeOut(transaction);
  }

  @Override
  public long prepare(PartitionId partition, long transaction, PartitionId home) {
    return partitions.get(partition).prepare(transaction, home.index());
  }

  @Override
  public long commit(PartitionId target, long transaction, long floor, boolean asHome) {
    clock.observe(floor);
    try {
      Partition partition = partitions.get(target);
      return asHome ? partition.commitAsHome(transaction, floor) : partition.commit(transaction);
    } catch (SqlException e) {
      throw e.code() == ErrorCode.COMMIT_OUTCOME_UNKNOWN ? e : Leaf.rolledBack(e);
    }
  }

  @Override
  public void commitPrepared(PartitionId partition, long transaction, long timestamp) {
    clock.observe(timestamp);
    partitions.get(partition).commitPrepared(transaction, timestamp);
  }

  @Override
  public void abort(PartitionId partition, long transaction) {
    partitions.find(partition).ifPresent(found -> found.abort(transaction));
  }

  @Override
  public OptionalLong outcome(PartitionId home, long transaction) {
    return partitions.get(home).resolve(transaction);
  }

  @Override
  public void sync(long databaseId) {
    partitions.idsOf(databaseId).forEach(partition -> partitions.get(partition).sync());
  }

  @Override
  public void forget(List<Decision> decisions) {
    decisions.forEach(decision -> partitions.get(decision.home()).forget(decision.transaction()));
  }

  @Override
  public List<InDoubt> inDoubt(long databaseId) {
    List<InDoubt> found = new ArrayList<>();
    for (PartitionId partition : partitions.idsOf(databaseId)) {
      for (var doubt : partitions.get(partition).inDoubt()) {
        PartitionId home = new PartitionId(databaseId, doubt.home());
        found.add(new InDoubt(partition, doubt.transactionId(), home));
      }
    }
    return found;
  }

  @Override
  public List<Decision> decisions(long databaseId) {
    List<Decision> found = new ArrayList<>();
    for (PartitionId home : partitions.idsOf(databaseId)) {
      for (var decision : partitions.get(home).decisions()) {
        found.add(new Decision(home, decision.transactionId()));
      }
    }
    return found;
  }
}
