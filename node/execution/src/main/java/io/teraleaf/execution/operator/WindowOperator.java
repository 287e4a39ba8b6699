package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.aggregate.Results;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.window.Windowing;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Computes window functions: with a partition, on all the threads that its input and its reader can
 * use.
 */
final class WindowOperator extends BlockingOperator {
  private final Plan.Window window;
  private final Operator input;
  private final Windowing windowing;
  private @Nullable BatchStream stream;

  WindowOperator(Plan.Window plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    window = plan;
    this.input = input;
    windowing = new Windowing(plan, context, stats);
  }

  /** A filter on the partition's keys drops whole partitions, so it can drop their rows instead. */
  @Override
  void filterBy(KeyFilter filter) {
    filter.tell(
        input::filterBy,
        key ->
            window.partition().containsAll(key.inputColumns()) && KeyFilter.keepsGroupsWhole(key)
                ? key
                : null);
  }

  /** Its reader keeps only the rows that pass this condition. */
  void mayDropUnless(Expression condition) {
    windowing.mayDropUnless(condition);
  }

  @Override
  BatchStream compute() {
    stream =
        window.partition().isEmpty()
            ? windowing.over(inputInOrder())
            : collectInput().stream(context.workers());
    return stream;
  }

  private BatchStream inputInOrder() {
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        return pull();
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }

  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    if (window.partition().isEmpty()) {
      super.drain(newSink);
      return;
    }
    recorder.start();
    Results results = collectInput();
    recorder.lap(stats, 0);
    List<Consumer<Batch>> readers = new ArrayList<>();
    while (readers.size() < Math.min(results.pieces(), context.workers().threads())) {
      Recorder threadRecorder = context.newRecorder();
      Consumer<Batch> sink = newSink.apply(threadRecorder);
      threadRecorder.start();
      readers.add(batch -> {
        threadRecorder.lap(stats, batch.size());
        sink.accept(batch);
      });
    }
    results.drain(context.workers(), readers);
    close();
  }

  private Results collectInput() {
    runUntimed(() ->
        input.drain(threadRecorder -> {
          Consumer<Batch> sink = windowing.newSink();
          return batch -> {
            sink.accept(batch);
            threadRecorder.lap(stats, 0);
          };
        }));
    input.close();
    return windowing.finish();
  }

  @Override
  void release() {
    if (stream != null) {
      stream.close();
    }
    windowing.close();
  }
}
