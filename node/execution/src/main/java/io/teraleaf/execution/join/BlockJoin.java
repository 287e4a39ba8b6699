package io.teraleaf.execution.join;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.join.PartitionedSide.Rows;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.spill.SpillFile;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds as many rows at a time as fit in memory, and reads the whole probe side for each such
 * block. What is known of the probe rows' partners passes from one block to the next in a file.
 */
final class BlockJoin implements BatchStream {
  private static final byte[] NO_VERDICTS = {};

  private final JoinShape shape;
  private final Rows probeRows;
  private final BatchStream build;
  private final SpillSpace space;
  private final QueryContext context;
  private final Recorder recorder;
  private final OperatorStats stats;

  /** The first build rows of the next block; null if there is none. */
  private @Nullable Batch ahead;

  private Block block;

  BlockJoin(
      JoinShape shape,
      Rows probeRows,
      Rows buildRows,
      SpillSpace space,
      QueryContext context,
      Recorder recorder,
      OperatorStats stats) {
    this.shape = shape;
    this.probeRows = probeRows;
    this.space = space;
    this.context = context;
    this.recorder = recorder;
    this.stats = stats;
    build = buildRows.reader().get();
    ahead = build.next();
    block = new Block(null);
  }

  boolean hasOneBlock() {
    return ahead == null;
  }

  @Override
  public @Nullable Batch next() {
    Batch joined = block.next();
    while (joined == null && ahead != null) {
      recorder.kernel(stats, "join-in-blocks");
      block.free();
      block = new Block(block.later);
      joined = block.next();
    }
    return joined;
  }

  @Override
  public void close() {
    block.free();
    space.close();
  }

  private final class Block {
    private final MemoryBudget memory = HeldRows.budgetFor(shape.buildTypes(), space.memory());
    private final HeldRows held = new HeldRows(shape.buildTypes(), memory);
    private final BatchStream probe = probeRows.reader().get();
    private final @Nullable SpillFile earlier;
    private final @Nullable BatchStream earlierVerdicts;
    private @Nullable SpillFile later;
    private @Nullable JoinTable table;
    private @Nullable Prober prober;
    private @Nullable BatchStream remainder;
    private byte[] verdicts = NO_VERDICTS;

    Block(@Nullable SpillFile earlier) {
      this.earlier = earlier;
      earlierVerdicts = earlier == null ? null : earlier.read(0);
      if (ahead != null) {
        held.add(ahead);
        do {
          ahead = build.next();
        } while (ahead != null && held.tryAdd(ahead));
      }
    }

    @Nullable Batch next() {
      if (table == null || prober == null) {
        table =
            new JoinTable(shape, HeldRows.join(List.of(held), context.workers()), memory, context);
        prober = new Prober(table, context, recorder, stats);
        later = ahead != null && shape.judgesProbe() ? space.newFile() : null;
      }
      while (remainder == null) {
        Batch joined = prober.next();
        if (joined != null) {
          return joined;
        }
        saveVerdicts();
        Batch batch = probe.next();
        if (batch == null) {
          remainder = table.remainderStream();
        } else {
          verdicts = loadVerdicts(batch.size());
          prober.start(batch, verdicts, ahead == null);
        }
      }
      return remainder.next();
    }

    private byte[] loadVerdicts(int size) {
      if (earlierVerdicts != null) {
        return ((BytesVector) requireNonNull(earlierVerdicts.next()).column(0)).bytes(0);
      }
      return shape.judgesProbe() ? new byte[size] : NO_VERDICTS;
    }

    private void saveVerdicts() {
      if (later != null && verdicts.length > 0) {
        later.write(0, Batch.of(ColumnVector.of(Layout.BYTES, List.of(Value.of(verdicts)))));
      }
    }

    /** Frees all but the file for the next block. */
    void free() {
      var _ = held.take();
      table = null;
      prober = null;
      remainder = null;
      memory.close();
      if (earlier != null) {
        earlier.close();
      }
    }
  }
}
