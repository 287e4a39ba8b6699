package io.teraleaf.execution.aggregate;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The tables of all threads, for states that can be merged. Few groups are joined in one table.
 * Many go to partitions, which all threads then aggregate.
 */
final class MergingTables implements AutoCloseable {
  /** One thread takes in this many groups in the time that partitioning them would take all. */
  private static final int MAX_ABSORBED_GROUPS = 1 << 18;

  private static final int GROUPS_PER_PIECE = 1 << 15;

  private final GroupSchema schema;
  private final QueryContext context;
  private final OperatorStats stats;
  private final MemoryBudget tables;
  private final List<ThreadGroups> threads = new ArrayList<>();
  private @Nullable SpillSpace space;
  private @Nullable GroupPartitions partitions;

  MergingTables(GroupSchema schema, QueryContext context, OperatorStats stats) {
    this.schema = schema;
    this.context = context;
    this.stats = stats;
    tables = context.memoryFor("an aggregate", stats);
  }

  /** With {@code onward}, which all threads then have, nothing is partitioned or spilled. */
  ThreadGroups newThread(@Nullable Consumer<Batch> onward) {
    threads.add(
        new ThreadGroups(
            schema, tables, () -> onward == null ? partitions().newWriter() : passingOn(onward)));
    return threads.getLast();
  }

  private Overflow passingOn(Consumer<Batch> onward) {
    stats.label("kernels", "pass-on");
    return new Overflow.Onward(schema, onward);
  }

  private synchronized GroupPartitions partitions() {
    if (partitions == null) {
      stats.label("kernels", "partitioned");
      space = context.spaceFor("an aggregate", stats);
      partitions = new GroupPartitions(schema, space, tables, context.workers().threads());
    }
    return partitions;
  }

  /** Called once, when no thread adds any more. */
  Results finish() {
    ThreadGroups first = threads.getFirst();
    List<ThreadGroups> others = threads.subList(1, threads.size());
    long otherGroups = 0;
    boolean overflowed = first.hasOverflowed();
    for (ThreadGroups other : others) {
      otherGroups += other.groups().size();
      overflowed |= other.hasOverflowed();
    }
    if (!overflowed && otherGroups <= MAX_ABSORBED_GROUPS) {
      others.forEach(first::absorb);
      if (!first.hasOverflowed()) {
        return Results.of(first.groups(), GROUPS_PER_PIECE);
      }
    }
    context.workers().forEach(threads.size(), thread -> threads.get(thread).finish());
    if (partitions == null) {
      return Results.of(new Groups(schema, 0), GROUPS_PER_PIECE);
    }
    partitions.seal();
    return partitions;
  }

  @Override
  public void close() {
    threads.clear();
    partitions = null;
    tables.close();
    if (space != null) {
      space.close();
    }
  }
}
