package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.aggregate.Aggregation;
import io.teraleaf.execution.aggregate.FooterAnswers;
import io.teraleaf.execution.aggregate.MergingAggregation;
import io.teraleaf.execution.aggregate.Results;
import io.teraleaf.execution.aggregate.WholeGroupAggregation;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Pump;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Groups and aggregates, on all the threads that its input and its reader can use. */
final class AggregateOperator extends BlockingOperator {
  private final Plan.Aggregate aggregate;
  private final Operator input;
  private final Aggregation aggregation;
  private @Nullable BatchStream stream;

  AggregateOperator(Plan.Aggregate plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    aggregate = plan;
    this.input = input;
    aggregation = Aggregation.of(plan, context, stats);
  }

  /** A filter on keys drops whole groups, so it can drop their rows instead. */
  @Override
  void filterBy(KeyFilter filter) {
    List<Expression> keys = aggregate.keys();
    filter.tell(
        input::filterBy,
        key ->
            key.inputColumns().stream().allMatch(column -> column < keys.size())
                    && KeyFilter.keepsGroupsWhole(key)
                ? key.mapColumns(column -> keys.get(column.index()))
                : null);
  }

  @Override
  BatchStream compute() {
    stream =
        passesOn()
            ? Pump.start(context, sink -> push(_ -> sink, context.newRecorder()))
            : aggregateInput(recorder).stream(context.workers());
    return stream;
  }

  private boolean passesOn() {
    return aggregate.partial()
        && !aggregate.keys().isEmpty()
        && aggregation instanceof MergingAggregation;
  }

  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    push(threadRecorder -> counting(newSink.apply(threadRecorder), threadRecorder), recorder);
    close();
  }

  private void push(Function<Recorder, Consumer<Batch>> newSink, Recorder own) {
    List<Consumer<Batch>> readers = new ArrayList<>();
    List<Recorder> recorders = new ArrayList<>();
    Function<Recorder, Consumer<Batch>> newReader =
        threadRecorder -> {
          recorders.add(threadRecorder);
          readers.add(newSink.apply(threadRecorder));
          return readers.getLast();
        };
    if (passesOn()) {
      ((MergingAggregation) aggregation).passOnTo(newReader);
    }
    own.start();
    Results results = aggregateInput(own);
    while (readers.size() < Math.clamp(results.pieces(), 1, context.workers().threads())) {
      var _ = newReader.apply(context.newRecorder());
    }
    own.lap(stats, 0);
    recorders.forEach(Recorder::start);
    results.drain(context.workers(), readers);
  }

  private Consumer<Batch> counting(Consumer<Batch> sink, Recorder threadRecorder) {
    return batch -> {
      context.checkCancelled();
      threadRecorder.lap(stats, batch.size());
      sink.accept(batch);
    };
  }

  private Results aggregateInput(Recorder own) {
    if (aggregation instanceof WholeGroupAggregation) {
      forEachInput(newSink(own));
    } else if (aggregation instanceof MergingAggregation merging
        && aggregate.input() instanceof Plan.Scan
        && input instanceof ScanOperator scan) {
      if (FooterAnswers.applies(aggregate) && scan.answerWith(merging.newFooterAnswers())) {
        own.kernel(stats, "metadata");
      }
      own.lap(stats, 0);
      scan.consume((_, _) -> 0, thread -> merging.newScanSink(thread.cursor(), thread.recorder()));
      own.start();
    } else {
      own.lap(stats, 0);
      input.drain(this::newSink);
      own.start();
    }
    // A join below gives its memory back before the partitions need theirs.
    input.close();
    return aggregation.finish();
  }

  private Consumer<Batch> newSink(Recorder threadRecorder) {
    threadRecorder.kernel(stats, "hash-aggregate");
    Consumer<Batch> sink = aggregation.newSink(threadRecorder);
    return batch -> {
      sink.accept(batch);
      threadRecorder.lap(stats, 0);
    };
  }

  @Override
  void release() {
    if (stream != null) {
      stream.close();
    }
    aggregation.close();
  }
}
