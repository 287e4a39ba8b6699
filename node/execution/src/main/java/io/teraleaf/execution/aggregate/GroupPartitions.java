package io.teraleaf.execution.aggregate;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.spill.PartitionedRows;
import io.teraleaf.execution.spill.Partitioner;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Rows and partial groups, partitioned by key, in memory or spilled. Each partition is then
 * aggregated by itself, in a table that is small enough for the CPU's cache. One whose groups
 * outgrow the memory is partitioned again.
 */
final class GroupPartitions implements Results {
  private static final int FINER_PARTITIONS = 16;
  private static final int MAX_LEVEL = 6;
  private static final long MIN_TABLE_BYTES = 96 << 10;
  private static final long MAX_TABLE_BYTES = 512 << 20;

  private final GroupSchema schema;
  private final SpillSpace space;
  private final MemoryBudget tables;
  private final int threads;
  private final int level;
  private final int partitions;
  private final Map<RowShape, PartitionedRows> rowsByShape = new ConcurrentHashMap<>();

  /** Partitions are alike, so the last one tells how large a table to make for the next. */
  private volatile int lastGroups;

  /** The rows are charged to {@code space}, and the partitions' tables to {@code tables}. */
  GroupPartitions(GroupSchema schema, SpillSpace space, MemoryBudget tables, int threads) {
    this(schema, space, tables, threads, 0, Partitioner.partitionsFor(space.memory(), threads));
  }

  private GroupPartitions(
      GroupSchema schema,
      SpillSpace space,
      MemoryBudget tables,
      int threads,
      int level,
      int partitions) {
    this.schema = schema;
    this.space = space;
    this.tables = tables;
    this.threads = threads;
    this.level = level;
    this.partitions = partitions;
  }

  /** A way in for one thread. */
  Overflow newWriter() {
    return new Writer();
  }

  private final class Writer implements Overflow {
    private final Map<RowShape, Partitioner> partitioners = new HashMap<>();
    private final RowShape partials = RowShape.ofPartials(schema);

    @Override
    public void takeGroups(Groups groups) {
      groups.partials().forEach(partitioner(partials)::add);
    }

    @Override
    public void takeRows(Batch rows, RowShape shape) {
      KeyRuns runs = schema.wholeGroups() ? null : KeyRuns.find(schema.keysOf(rows));
      if (runs == null) {
        partitioner(shape).add(rows);
      } else {
        partitioner(partials).add(runs.aggregate(schema, rows, shape, true));
      }
    }

    private Partitioner partitioner(RowShape shape) {
      return partitioners.computeIfAbsent(
          shape,
          _ ->
              new Partitioner(
                  rowsByShape.computeIfAbsent(shape, _ -> new PartitionedRows(space, partitions)),
                  schema.keyTypes(),
                  level,
                  threads));
    }

    @Override
    public void finish() {
      partitioners.values().forEach(Partitioner::flush);
    }
  }

  /** Called when all writers have finished. If memory was short, the tables get all of it. */
  void seal() {
    if (rowsByShape.values().stream().anyMatch(PartitionedRows::hasSpilled)) {
      rowsByShape.values().forEach(PartitionedRows::spill);
    }
  }

  @Override
  public int pieces() {
    return partitions;
  }

  @Override
  public boolean isCostly() {
    return true;
  }

  @Override
  public BatchStream open(int partition) {
    BatchStream results =
        Objects.requireNonNullElseGet(aggregate(partition), () -> split(partition));
    rowsByShape.values().forEach(rows -> rows.drop(partition));
    return results;
  }

  /** Null if the groups do not fit. */
  private @Nullable BatchStream aggregate(int partition) {
    long rowCount = rowsByShape.values().stream().mapToLong(rows -> rows.rows(partition)).sum();
    Groups groups = new Groups(schema, (int) Math.min(rowCount, lastGroups + lastGroups / 16));
    long charged = 0;
    for (var shaped : rowsByShape.entrySet()) {
      BatchStream rows = shaped.getValue().read(partition);
      for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
        groups.add(batch, shaped.getKey());
        long bytes = groups.retainedBytes();
        if (bytes > charged && !tryGrow(groups, bytes, bytes - charged)) {
          tables.release(charged);
          lastGroups = 0;
          return null;
        }
        charged = Math.max(charged, bytes);
      }
    }
    lastGroups = groups.size();
    long held = charged;
    return groups.results(0, groups.size()).onClose(() -> tables.release(held));
  }

  /** Fails if there is no room for a table that partitioning again would not make smaller. */
  private boolean tryGrow(Groups groups, long bytes, long moreBytes) {
    if (bytes <= MIN_TABLE_BYTES || groups.size() == 1 || level == MAX_LEVEL) {
      tables.reserve(moreBytes);
      return true;
    }
    return bytes <= MAX_TABLE_BYTES && tables.tryGrow(moreBytes);
  }

  private BatchStream split(int partition) {
    SpillSpace own = space.child();
    GroupPartitions finer =
        new GroupPartitions(
            schema, own, tables, threads, level + 1, Math.min(partitions, FINER_PARTITIONS));
    Overflow writer = finer.newWriter();
    rowsByShape.forEach(
        (shape, rows) -> rows.read(partition).forEach(batch -> writer.takeRows(batch, shape)));
    writer.finish();
    // Memory is short, or this partition would not have been split.
    finer.rowsByShape.values().forEach(PartitionedRows::spill);
    return BatchStream.concat(finer.partitions, finer::open).onClose(own::close);
  }
}
