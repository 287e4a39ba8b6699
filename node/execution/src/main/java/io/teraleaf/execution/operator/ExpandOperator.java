package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives each batch once for each projection. */
final class ExpandOperator extends Operator {
  private final Plan.Expand expand;
  private final Operator input;
  private final List<Projection> projections;
  private @Nullable Batch current;
  private int due;

  ExpandOperator(Plan.Expand plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    expand = plan;
    this.input = input;
    projections = projections(recorder);
  }

  private List<Projection> projections(Recorder threadRecorder) {
    return expand.projections().stream()
        .map(columns -> new Projection(columns, context, threadRecorder, stats))
        .toList();
  }

  @Override
  @Nullable Batch produce() {
    if (due == 0) {
      current = pull();
    }
    Projection projection = projections.get(due);
    due = (due + 1) % projections.size();
    return current == null ? null : projection.evaluate(current);
  }

  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    input.drain(threadRecorder -> {
      List<Projection> own = projections(threadRecorder);
      Consumer<Batch> sink = newSink.apply(threadRecorder);
      return batch -> {
        for (Projection projection : own) {
          Batch copy = projection.evaluate(batch);
          threadRecorder.lap(stats, copy.size());
          sink.accept(copy);
        }
      };
    });
  }
}
