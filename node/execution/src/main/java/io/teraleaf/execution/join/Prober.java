package io.teraleaf.execution.join;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.JoinKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Joins batches with the rows of a {@link JoinTable}, for one thread at a time. */
public final class Prober {
  private static final byte[] NO_VERDICTS = {};

  private final JoinTable table;
  private final JoinShape shape;
  private final QueryContext context;
  private final Pairs pairs = new Pairs();
  private final @Nullable PairCondition residual;

  /** Null for the kinds that give pairs. */
  private final @Nullable PartnerSearch search;

  private final Deque<Batch> ready = new ArrayDeque<>(2);
  private byte[] verdicts = NO_VERDICTS;

  /** The batch, while its rows have still to be given by their verdicts. */
  private @Nullable Batch judged;

  public Prober(JoinTable table, QueryContext context, Recorder recorder, OperatorStats stats) {
    this.table = table;
    this.context = context;
    shape = table.shape();
    boolean givesPairs = shape.plan().kind().givesRightColumns();
    search = givesPairs ? null : new PartnerSearch(table, context, recorder, stats);
    residual =
        givesPairs ? PairCondition.of(shape.plan().residual(), context, recorder, stats) : null;
  }

  /** Takes the next batch, once {@link #next} has given all for the one before. */
  public void start(Batch batch) {
    start(batch, shape.judgesProbe() ? new byte[batch.size()] : NO_VERDICTS, true);
  }

  /**
   * As {@link #start(Batch)}, where the table holds only some of the build side.
   *
   * @param known the batch's verdicts so far, which it raises
   * @param last whether no more build rows follow, so that the verdicts are final
   */
  void start(Batch batch, byte[] known, boolean last) {
    verdicts = known;
    judged = last && shape.judgesProbe() ? batch : null;
    if (search == null) {
      pairs.start(batch, table.main());
    } else {
      search.judge(batch, verdicts);
    }
  }

  /** More of the join's rows for the batch; null at their end. */
  public @Nullable Batch next() {
    while (ready.isEmpty() && pairs.hasMore()) {
      context.checkCancelled();
      pairs.listMore();
      if (residual != null) {
        residual.filter(pairs);
      }
      if (shape.judgesProbe()) {
        match(verdicts, pairs.probeRows);
      }
      if (shape.judgesBuild()) {
        match(table.main().verdicts(), pairs.buildRows);
      }
      if (pairs.count > 0) {
        ready.addAll(JoinOutput.bounded(pairs.values(shape.plan().columns())));
      }
    }
    if (ready.isEmpty() && judged != null) {
      ready.addAll(JoinOutput.bounded(JoinOutput.ofProbe(shape, judged, verdicts)));
      judged = null;
    }
    return ready.poll();
  }

  private void match(byte[] sideVerdicts, int[] rows) {
    if (shape.plan().kind() == JoinKind.SINGLE) {
      Verdicts.matchOnce(sideVerdicts, rows, pairs.count);
    } else {
      Verdicts.matchAll(sideVerdicts, rows, pairs.count);
    }
  }

  /** The rows for all batches, of which {@code probe} gives null at the end. */
  BatchStream joinAll(Supplier<@Nullable Batch> probe) {
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        Batch joined = Prober.this.next();
        while (joined == null) {
          Batch batch = probe.get();
          if (batch == null) {
            return null;
          }
          start(batch);
          joined = Prober.this.next();
        }
        return joined;
      }

      @Override
      public void close() {}
    };
  }
}
