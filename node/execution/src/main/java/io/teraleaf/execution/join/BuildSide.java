package io.teraleaf.execution.join;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects a join's build side from many threads: in memory or, failing that, in partitions. */
public final class BuildSide implements AutoCloseable {
  private final JoinShape shape;
  private final SpillSpace space;
  private final QueryContext context;
  private final MemoryBudget memory;
  private final List<Sink> sinks = new ArrayList<>();
  private volatile @Nullable SpilledJoin spilled;

  public BuildSide(JoinShape shape, QueryContext context, OperatorStats stats) {
    this.shape = shape;
    this.context = context;
    space = context.spaceFor("a join", stats);
    memory = HeldRows.budgetFor(shape.buildTypes(), space.memory());
  }

  /** A taker of rows for one thread. */
  public Consumer<Batch> newSink() {
    sinks.add(new Sink());
    return sinks.getLast();
  }

  /** Once all rows have come: the join to go on with, or null if they fit in memory. */
  public @Nullable SpilledJoin spilled() {
    SpilledJoin join = spilled;
    if (join != null) {
      sinks.forEach(sink -> sink.moveTo(join));
      join.endBuild();
    }
    return join;
  }

  /** The rows, if they have not {@link #spilled}. */
  public Batch takeRows() {
    List<HeldRows> holders = new ArrayList<>(sinks.size());
    sinks.forEach(sink -> holders.add(sink.held));
    return HeldRows.join(holders, context.workers());
  }

  /** The budget for their table. */
  public MemoryBudget memory() {
    return space.memory();
  }

  private synchronized SpilledJoin spill() {
    SpilledJoin join = spilled;
    if (join == null) {
      join = new SpilledJoin(shape, space.child(), context, 0);
      spilled = join;
    }
    return join;
  }

  @Override
  public void close() {
    sinks.clear();
    spilled = null;
    space.close();
  }

  private final class Sink implements Consumer<Batch> {
    private final HeldRows held = new HeldRows(shape.buildTypes(), memory);
    private @Nullable Consumer<Batch> partitions;

    @Override
    public void accept(Batch batch) {
      if (spilled != null || !held.tryAdd(batch)) {
        moveTo(spill());
        requireNonNull(partitions).accept(batch);
      }
    }

    private void moveTo(SpilledJoin join) {
      if (partitions == null) {
        partitions = join.newBuildSink();
        held.take().forEach(partitions);
      }
    }
  }
}
