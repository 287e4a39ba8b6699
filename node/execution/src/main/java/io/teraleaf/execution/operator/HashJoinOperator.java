package io.teraleaf.execution.operator;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.join.JoinTable;
import io.teraleaf.execution.join.Prober;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the smaller of two inputs into a table, tells the other which keys are wanted, and probes
 * with its rows. Which is smaller is the plan's guess until the rows prove otherwise.
 */
final class HashJoinOperator extends Operator {
  /** A build side of this many rows is cheap enough, whatever the size of the other. */
  private static final int SMALL_ROWS = 4 * Batch.TARGET_ROWS;

  /** With more partners for a row, one morsel could hold a shared thread for too long. */
  private static final int MAX_PARALLEL_CHAIN = 256;

  private final Plan.HashJoin planned;
  private final JoinSide first;
  private final JoinSide second;
  private final MemoryBudget memory;
  private JoinSide probe;
  private @Nullable JoinTable table;
  private @Nullable Prober prober;

  HashJoinOperator(Plan.HashJoin plan, Operators operators, QueryContext context) {
    super(plan, context, List.of());
    planned = plan;
    first = new JoinSide(plan.probe(), operators, context);
    second = new JoinSide(plan.build(), operators, context);
    probe = first;
    memory = context.memoryFor("a join");
  }

  /** A side that is not preserved keeps its rows, or its partners would come out with NULLs. */
  @Override
  void filterBy(KeyFilter filter) {
    int width = planned.probe().types().size();
    if (planned.preserved() != Plan.Preserved.BUILD) {
      filter.tell(first::filterBy, key -> overSide(key, 0, width));
    }
    if (planned.preserved() != Plan.Preserved.PROBE) {
      filter.tell(second::filterBy, key -> overSide(key, width, Integer.MAX_VALUE));
    }
  }

  private @Nullable Expression overSide(Expression key, int from, int to) {
    int column = planned.columns().get(key.inputColumns().getFirst());
    return column >= from && column < to ? Plans.renumbered(key, _ -> column - from) : null;
  }

  private JoinTable table() {
    if (table == null) {
      runUntimed(() -> probe = smallerSide() == second ? first : second);
      Plan.HashJoin join = probe == first ? planned : planned.flipped();
      Batch rows = (probe == first ? second : first).rows();
      Batch keys = keysOf(join, rows);
      table = new JoinTable(join, rows, keys, memory, context);
      recorder.count(stats, "build_rows", rows.size());
      recorder.label(stats, "build_side", probe == first ? "second" : "first");
      recorder.kernel(stats, table.kernel());
      if (join.preserved() != Plan.Preserved.PROBE) {
        narrowProbe(join, keys);
        if (table.longestChain() == 0) {
          probe.close();
        }
      }
      recorder.lap(stats, 0);
    }
    return table;
  }

  /** Reads one side to its end. It holds about as many rows of the other, at the most. */
  private JoinSide smallerSide() {
    if (second.endsWithin(SMALL_ROWS)) {
      return second;
    }
    JoinSide likely = second;
    JoinSide other = first;
    double otherRows = first.expectedRows();
    double secondRows = second.expectedRows();
    if (2 * otherRows < secondRows) {
      second.startAgain();
      likely = first;
      other = second;
      otherRows = secondRows;
    }
    if (likely.endsWithin(otherRows)) {
      return likely;
    }
    while (!other.endsWithin(likely.heldRows())) {
      if (likely.endsWithin(other.heldRows())) {
        return likely;
      }
    }
    return other;
  }

  private Batch keysOf(Plan.HashJoin join, Batch rows) {
    List<ColumnVector> keys = new ArrayList<>(join.keys().size());
    for (Plan.JoinKey key : join.keys()) {
      keys.add(
          key.build() instanceof Expression.ColumnRef column
              ? rows.column(column.index())
              : computed(key.build(), rows));
    }
    return new Batch(keys, rows.size());
  }

  private ColumnVector computed(Expression key, Batch rows) {
    Projection projection = new Projection(List.of(key), context, recorder, stats);
    VectorBuilder values = new VectorBuilder(key.type().layout(), 0);
    for (int from = 0; from < rows.size(); from += Batch.TARGET_ROWS) {
      context.checkCancelled();
      long before = values.retainedBytes();
      Batch part = rows.slice(from, Math.min(Batch.TARGET_ROWS, rows.size() - from));
      values.appendAll(projection.evaluate(part).column(0));
      memory.reserve(values.retainedBytes() - before);
    }
    return values.build();
  }

  private void narrowProbe(Plan.HashJoin join, Batch buildKeys) {
    List<Expression> keys = new ArrayList<>();
    List<ColumnVector> values = new ArrayList<>();
    for (int key = 0; key < join.keys().size(); key++) {
      if (!join.keys().get(key).nullSafe()) {
        keys.add(join.keys().get(key).probe());
        values.add(buildKeys.column(key));
      }
    }
    new KeyFilter(keys, new Batch(values, buildKeys.size())).tell(probe::filterBy, key -> key);
  }

  @Override
  @Nullable Batch produce() {
    if (prober == null) {
      prober = new Prober(table(), context, recorder, stats);
    }
    Batch joined = prober.next();
    while (joined == null) {
      Batch batch = pull(probe);
      if (batch == null) {
        return prober.nextUnmatched();
      }
      prober.start(batch);
      joined = prober.next();
    }
    return joined;
  }

  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    recorder.start();
    JoinTable built = table();
    if (!probe.isFresh() || built.longestChain() > MAX_PARALLEL_CHAIN) {
      super.drain(newSink);
      return;
    }
    probe
        .operator()
        .drain(threadRecorder -> {
          Prober own = new Prober(built, context, threadRecorder, stats);
          Consumer<Batch> sink = newSink.apply(threadRecorder);
          return batch -> {
            own.start(batch);
            for (Batch joined = own.next(); joined != null; joined = own.next()) {
              threadRecorder.lap(stats, joined.size());
              sink.accept(joined);
            }
            threadRecorder.lap(stats, 0);
          };
        });
    probe.close();
    if (planned.preserved() != Plan.Preserved.NEITHER) {
      super.drain(newSink);
    }
  }

  @Override
  List<OperatorProfile> inputProfiles() {
    return List.of(first.operator().profile(), second.operator().profile());
  }

  @Override
  void release() {
    first.close();
    second.close();
    memory.close();
    table = null;
    prober = null;
  }
}
