package io.teraleaf.execution.join;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.join.PartitionedSide.Rows;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.List;
import java.util.function.Consumer;

/**
 * A join whose sides are both divided by their keys, and joined one partition at a time. Each
 * builds whichever side is smaller there. If that does not fit, the partition is divided again; if
 * dividing no longer helps, as when one key has most of the rows, it becomes a {@link BlockJoin}.
 */
public final class SpilledJoin {
  private static final int MAX_LEVELS = 6;

  private final JoinShape shape;
  private final SpillSpace space;
  private final QueryContext context;
  private final int level;
  private final PartitionedSide probe;
  private final PartitionedSide build;

  SpilledJoin(JoinShape shape, SpillSpace space, QueryContext context, int level) {
    this.shape = shape;
    this.space = space;
    this.context = context;
    this.level = level;
    int threads = level == 0 ? context.workers().threads() : 1;
    probe = new PartitionedSide(shape, shape.probeKeys(), space.child(), level, threads);
    build = new PartitionedSide(shape, shape.buildKeys(), space.child(), level, threads);
  }

  Consumer<Batch> newBuildSink() {
    return build.newSink();
  }

  void endBuild() {
    build.end();
  }

  /** A taker of probe rows for one thread. */
  public Consumer<Batch> newProbeSink() {
    return probe.newSink();
  }

  /** The join's rows, once all probe rows have come. Closing the stream deletes the files. */
  public BatchStream results(Recorder recorder, OperatorStats stats) {
    probe.end();
    boolean leftIsBuild = shape.judgesBuild();
    JoinShape leftFirst = leftIsBuild ? shape.flipped() : shape;
    PartitionedSide left = leftIsBuild ? build : probe;
    PartitionedSide right = leftIsBuild ? probe : build;
    return BatchStream.concat(
            left.partitions() + 1,
            part ->
                part == left.partitions()
                    ? withNulls(leftFirst, left, right, recorder, stats)
                    : join(
                        leftFirst,
                        left.partition(part),
                        right.partition(part).plus(right.withNulls()),
                        recorder,
                        stats))
        .onClose(space::close);
  }

  private BatchStream withNulls(
      JoinShape leftFirst,
      PartitionedSide left,
      PartitionedSide right,
      Recorder recorder,
      OperatorStats stats) {
    return left.withNulls().count() == 0
        ? BatchStream.of(List.of())
        : join(leftFirst, left.withNulls(), right.all(), recorder, stats);
  }

  private BatchStream join(
      JoinShape join, Rows probeRows, Rows buildRows, Recorder recorder, OperatorStats stats) {
    if (buildRows.count() > probeRows.count()) {
      return join(
          join.flipped(), /* probeRows= */ buildRows, /* buildRows= */ probeRows, recorder, stats);
    }
    if (buildRows.count() == 0 && !join.plan().keepsUnmatchedProbe()) {
      return BatchStream.of(List.of());
    }
    BlockJoin blocks =
        new BlockJoin(join, probeRows, buildRows, space.child(), context, recorder, stats);
    long undivided = Math.min(probe.all().count(), build.all().count());
    if (blocks.hasOneBlock()
        || shape.plainKeys() == 0
        || level + 1 == MAX_LEVELS
        || buildRows.count() > undivided - undivided / 4) {
      return blocks;
    }
    blocks.close();
    SpilledJoin divided = new SpilledJoin(join, space.child(), context, level + 1);
    buildRows.reader().get().forEach(divided.newBuildSink());
    divided.endBuild();
    probeRows.reader().get().forEach(divided.newProbeSink());
    return divided.results(recorder, stats);
  }
}
