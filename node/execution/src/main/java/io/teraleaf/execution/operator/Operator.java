package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A running node of a plan, from which its one reader pulls batches. */
abstract class Operator implements ResultStream {
  final QueryContext context;
  final OperatorStats stats = new OperatorStats();
  final Recorder recorder;
  final Plan plan;
  private final List<Operator> inputs;
  private boolean closed;

  Operator(Plan plan, QueryContext context, List<Operator> inputs) {
    this.plan = plan;
    this.context = context;
    this.inputs = inputs;
    recorder = context.newRecorder();
  }

  /** The next batch, which may be empty; null at the end. */
  abstract @Nullable Batch produce();

  /** Lets it drop rows that a join above has no use for. Only called before the first is read. */
  void filterBy(KeyFilter filter) {}

  /**
   * Gives all rows to sinks, in no order, on as many threads as it can use. Sinks, at least one,
   * are made on the caller's thread, each with the recorder of the thread that will feed it.
   */
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    Consumer<Batch> sink = newSink.apply(recorder);
    for (Batch batch = next(); batch != null; batch = next()) {
      sink.accept(batch);
    }
  }

  /** Frees what this operator holds itself. Called once. */
  void release() {}

  List<OperatorProfile> inputProfiles() {
    return inputs.stream().map(Operator::profile).toList();
  }

  @Override
  public final @Nullable Batch next() {
    Batch batch;
    recorder.start();
    do {
      context.checkCancelled();
      batch = closed ? null : produce();
    } while (batch != null && batch.size() == 0);
    recorder.lap(stats, batch == null ? 0 : batch.size());
    if (batch == null) {
      close();
    }
    return batch;
  }

  /** Waits for something that keeps its own time. */
  final void runUntimed(Runnable work) {
    recorder.lap(stats, 0);
    work.run();
    recorder.start();
  }

  final @Nullable Batch pull(BatchStream input) {
    recorder.lap(stats, 0);
    Batch batch = input.next();
    recorder.start();
    return batch;
  }

  final @Nullable Batch pull() {
    return pull(inputs.getFirst());
  }

  @Override
  public OperatorProfile profile() {
    return describe(plan, stats, inputProfiles());
  }

  final OperatorProfile describe(
      Plan node, OperatorStats nodeStats, List<OperatorProfile> nodeInputs) {
    return nodeStats.toProfile(
        PlanText.name(node), PlanText.detail(node, context.bindings().parameters()), nodeInputs);
  }

  @Override
  public final void close() {
    if (!closed) {
      closed = true;
      release();
      inputs.forEach(Operator::close);
    }
  }
}
