package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives the rows of one input after another. Each starts only when it is due. */
final class UnionOperator extends Operator {
  private record Sink(Consumer<Batch> rows, Recorder recorder) {}

  private final List<Operator> inputs;
  private int present;

  UnionOperator(Plan.Union plan, List<Operator> inputs, QueryContext context) {
    super(plan, context, inputs);
    this.inputs = inputs;
  }

  @Override
  void filterBy(KeyFilter filter) {
    inputs.forEach(input -> input.filterBy(filter));
  }

  /**
   * The inputs take turns, so they share their sinks, whose number then does not grow with theirs.
   */
  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    List<Sink> sinks = new ArrayList<>();
    for (Operator input : inputs) {
      Deque<Sink> free = new ArrayDeque<>(sinks);
      input.drain(threadRecorder -> {
        if (free.isEmpty()) {
          Recorder own = context.newRecorder();
          sinks.add(new Sink(newSink.apply(own), own));
          free.add(sinks.getLast());
        }
        return feeding(free.remove(), threadRecorder);
      });
      input.close();
    }
  }

  private Consumer<Batch> feeding(Sink sink, Recorder threadRecorder) {
    return batch -> {
      threadRecorder.lap(stats, batch.size());
      sink.recorder.start();
      sink.rows.accept(batch);
      threadRecorder.start();
    };
  }

  @Override
  @Nullable Batch produce() {
    for (; present < inputs.size(); present++) {
      Batch batch = pull(inputs.get(present));
      if (batch != null) {
        return batch;
      }
    }
    return null;
  }
}
