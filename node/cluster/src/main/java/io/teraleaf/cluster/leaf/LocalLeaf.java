package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.storage.OptimizeMode;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.StorageEngine;
import io.teraleaf.storage.state.Decision;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;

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
  public ResultStream run(Plan fragment, ReadView view, QueryContext context) {
    clock.observe(view.timestamp());
    return executor.runFragment(
        fragment,
        List.of(),
        context,
        (table, _, _) ->
            snapshots(table, view).stream()
                .map(rows -> new TableSource.PartitionRows(0, rows))
                .toList());
  }

  private List<TableSnapshot> snapshots(TableSchema table, ReadView view) {
    List<TableSnapshot> snapshots = new ArrayList<>();
    try {
      for (Partition partition : partitions.holding(table)) {
        snapshots.add(partition.snapshot(table.id(), view));
      }
      // Checked again, since a partition that dropped the table meanwhile may look merely empty.
      partitions.databaseOf(table);
      return snapshots;
    } catch (RuntimeException e) {
      snapshots.forEach(TableSnapshot::close);
      throw e;
    }
  }

  @Override
  public void optimize(TableSchema table, Statement.OptimizeMode mode) {
    OptimizeMode depth =
        switch (mode) {
          case FLUSH -> OptimizeMode.FLUSH;
          case MERGE -> OptimizeMode.MERGE;
          case FULL -> OptimizeMode.FULL;
        };
    Parallel.forEach(partitions.holding(table), partition -> partition.optimize(table.id(), depth));
  }

  @Override
  public RowWriter openWriter(
      PartitionId target, long transaction, int statement, TableSchema table, boolean begins) {
    Partition partition = partitions.get(target);
    if (begins) {
      partition.begin(transaction);
    }
    return new RowWriter() {
      @Override
      public void append(Batch rows) {
        partitions.databaseOf(table);
        partition.append(transaction, statement, table, rows);
      }

      @Override
      public void finish() {
        partitions.databaseOf(table);
      }
    };
  }

  @Override
  public void undoStatement(PartitionId partition, long transaction, int statement) {
    partitions.get(partition).undoStatement(transaction, statement);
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
  public void forget(PartitionId home, long transaction) {
    partitions.get(home).forget(transaction);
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
