package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.aggregate.FooterAnswers;
import io.teraleaf.execution.aggregate.HashAggregation;
import io.teraleaf.execution.aggregate.ScanAggregator;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Groups and aggregates. Over a scan, each thread has groups of its own, joined at the end. */
final class AggregateOperator extends BlockingOperator {
  private final Plan.Aggregate aggregate;
  private final Operator input;
  private final List<HashAggregation> parts = new ArrayList<>();

  AggregateOperator(Plan.Aggregate plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    aggregate = plan;
    this.input = input;
  }

  private HashAggregation newPart() {
    parts.add(new HashAggregation(aggregate, context));
    return parts.getLast();
  }

  @Override
  BatchStream compute() {
    if (aggregate.calls().stream().anyMatch(AggregateCall::distinct)) {
      forEachInput(hashInto(newPart(), recorder));
    } else if (input instanceof ScanOperator scan) {
      if (FooterAnswers.applies(aggregate)
          && scan.answerWith(new FooterAnswers(aggregate, newPart()))) {
        recorder.kernel(stats, "metadata");
      }
      runUntimed(() -> scan.consume((_, _) -> 0, this::newWorker));
    } else {
      runUntimed(() -> input.drain(threadRecorder -> hashInto(newPart(), threadRecorder)));
    }
    HashAggregation all = parts.getFirst();
    while (parts.size() > 1) {
      all.absorb(parts.removeLast());
    }
    return all.results();
  }

  private Consumer<Morsel> newWorker(ScanThread thread) {
    if (aggregate.input() instanceof Plan.Scan) {
      return new ScanAggregator(
              aggregate, newPart(), thread.cursor(), context, thread.recorder(), stats)
          ::add;
    }
    Consumer<Batch> hashing = hashInto(newPart(), thread.recorder());
    return morsel -> thread.read(morsel, hashing);
  }

  private Consumer<Batch> hashInto(HashAggregation aggregation, Recorder threadRecorder) {
    threadRecorder.kernel(stats, "hash-aggregate");
    Projection keys = new Projection(aggregate.keys(), context, threadRecorder, stats);
    List<Projection> arguments =
        aggregate.calls().stream()
            .map(call -> new Projection(call.arguments(), context, threadRecorder, stats))
            .toList();
    return batch -> {
      int[] groups = aggregation.groupsOf(keys.evaluate(batch));
      for (int call = 0; call < arguments.size(); call++) {
        aggregation.add(call, groups, arguments.get(call).evaluate(batch));
      }
      threadRecorder.lap(stats, 0);
    };
  }

  @Override
  void release() {
    parts.forEach(HashAggregation::close);
  }
}
