package io.teraleaf.cluster.leaf;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.sql.statement.Statement.OptimizeMode;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.table.RowSampler;
import io.teraleaf.storage.table.TableUsage;
import java.util.List;
import java.util.function.BooleanSupplier;

/** The upkeep and the statistics of what a {@link Leaf} stores. Its calls fail as the leaf's do. */
public interface LeafStorage {
  /** {@code cpuPercent} is the most of the leaf's cores that its merges take. */
  void optimize(
      List<Primary> primaries,
      TableSchema table,
      OptimizeMode mode,
      int cpuPercent,
      BooleanSupplier cancelled);

  /**
   * Has each copy on the leaf take this version of the table, and bring one of its indexes up to
   * its target.
   *
   * @param anew whether pieces that are on target are written again too
   * @param cpuPercent the most of the leaf's cores that it takes
   */
  void buildIndex(
      TableSchema table,
      IndexSchema index,
      boolean anew,
      int cpuPercent,
      BooleanSupplier cancelled);

  /** The sum over the leaf's copies. */
  IndexCoverage coverage(TableSchema table, long indexId);

  /** Fails with error 1062 if one partition has a key twice. */
  void verifyUnique(
      List<Primary> primaries, TableSchema table, IndexSchema index, BooleanSupplier cancelled);

  List<PartitionStats> stats(List<Primary> primaries, TableSchema table);

  List<PartitionSegment> segments(List<Primary> primaries, TableSchema table);

  /** For each of the tables, the sum over the partitions. */
  List<TableUsage> usage(List<Primary> primaries, List<Long> tableIds);

  List<ColumnUsage> columnUsage(List<Primary> primaries, TableSchema table);

  /** A sample of each partition, drawn with a seed of its own. */
  List<Batch> sample(List<Primary> primaries, TableSchema table, RowSampler.Request request);
}
