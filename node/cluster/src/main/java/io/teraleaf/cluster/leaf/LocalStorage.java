package io.teraleaf.cluster.leaf;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.StoredTables;
import io.teraleaf.cluster.replication.Copies;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.storage.OptimizeMode;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.SegmentDescription;
import io.teraleaf.storage.table.TableUsage;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The storage of the leaf in this process, whose identity is {@code id}. */
record LocalStorage(UUID id, Copies copies, ServedPartitions served) implements LeafStorage {
  @Override
  public void optimize(
      List<Primary> primaries,
      TableSchema table,
      Statement.OptimizeMode mode,
      int cpuPercent,
      BooleanSupplier cancelled) {
    OptimizeMode depth =
        switch (mode) {
          case FLUSH -> OptimizeMode.FLUSH;
          case MERGE -> OptimizeMode.MERGE;
          case FULL -> OptimizeMode.FULL;
        };
    served.requireNotDropped(table);
    double share = coreShare(cpuPercent, primaries.size());
    served.inEach(primaries, partition -> partition.optimize(table.id(), depth, share, cancelled));
  }

  @Override
  public void buildIndex(
      TableSchema table,
      IndexSchema index,
      boolean anew,
      int cpuPercent,
      BooleanSupplier cancelled) {
    List<PartitionId> held = copiesOf(table);
    double share = coreShare(cpuPercent, held.size());
    TableSchema stored = StoredTables.of(table);
    IndexSchema key = StoredTables.of(table, index);
    try {
      Parallel.forEach(
          held, each -> copies.copy(each).buildIndex(stored, key, anew, share, cancelled));
    } catch (SqlException e) {
      throw served.noted(held.getFirst(), e);
    }
  }

  /** Of one core, for each of the partitions that work side by side. */
  private static double coreShare(int cpuPercent, int partitions) {
    double cores = Runtime.getRuntime().availableProcessors() * cpuPercent / 100.0;
    return cpuPercent == 100 ? 1 : Math.min(1, cores / partitions);
  }

  @Override
  public IndexCoverage coverage(TableSchema table, long indexId) {
    return copiesOf(table).stream()
        .map(each -> copies.copy(each).coverageOf(table.id(), indexId))
        .reduce(IndexCoverage.EMPTY, IndexCoverage::plus);
  }

  /** A copy that is being rebuilt may not be open for long, and indexes its rows as they come. */
  private List<PartitionId> copiesOf(TableSchema table) {
    return copies
        .catalog()
        .map(known -> known.databaseOf(table).partitionsInSyncOn(id))
        .orElse(List.of());
  }

  @Override
  public void verifyUnique(
      List<Primary> primaries, TableSchema table, IndexSchema index, BooleanSupplier cancelled) {
    served.requireNotDropped(table);
    served.inEach(
        primaries,
        partition ->
            partition.verifyUnique(
                StoredTables.of(table), StoredTables.of(table, index), cancelled));
  }

  @Override
  public List<PartitionStats> stats(List<Primary> primaries, TableSchema table) {
    served.requireNotDropped(table);
    return primaries.stream()
        .map(
            each -> new PartitionStats(each.index(), served.partition(each).tableStats(table.id())))
        .toList();
  }

  @Override
  public List<PartitionSegment> segments(List<Primary> primaries, TableSchema table) {
    served.requireNotDropped(table);
    return primaries.stream()
        .flatMap(each ->
            segmentsOf(served.partition(each), table)
                .map(segment -> new PartitionSegment(each.index(), segment)))
        .toList();
  }

  @Override
  public List<TableUsage> usage(List<Primary> primaries, List<Long> tableIds) {
    List<Partition> partitions = primaries.stream().map(served::partition).toList();
    return tableIds.stream()
        .map(table ->
            partitions.stream()
                .map(partition -> partition.tableUsage(table))
                .reduce(TableUsage.EMPTY, TableUsage::plus))
        .toList();
  }

  @Override
  public List<ColumnUsage> columnUsage(List<Primary> primaries, TableSchema table) {
    served.requireNotDropped(table);
    return ColumnUsage.sums(
        primaries.stream()
            .flatMap(each -> segmentsOf(served.partition(each), table))
            .flatMap(ColumnUsage::of));
  }

  private static Stream<SegmentDescription> segmentsOf(Partition partition, TableSchema table) {
    if (!table.stored().isAsDeclared()) {
      partition.redefine(StoredTables.of(table));
    }
    return partition.segmentsOf(table.id()).stream().map(segment -> segment.as(table));
  }

  @Override
  public List<Batch> sample(
      List<Primary> primaries, TableSchema table, RowSampler.Request request) {
    served.requireNotDropped(table);
    // Side by side, as a column's first reader verifies the checksums of all its segments.
    Map<Primary, Batch> samples = new ConcurrentHashMap<>();
    Parallel.forEach(
        primaries,
        each ->
            samples.put(
                each,
                served.watching(
                    each, () -> served.partition(each).sample(table, request, each.index()))));
    return primaries.stream().map(each -> requireNonNull(samples.get(each))).toList();
  }
}
