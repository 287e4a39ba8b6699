package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.execution.query.Projection;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A filter or a projection: each batch is mapped by itself, so scan threads can do it too. */
final class RowMapOperator extends Operator {
  private final Operator input;
  private final UnaryOperator<Batch> mapper;

  RowMapOperator(Plan.Unary plan, Operator input, QueryContext context) {
    super(plan, context, List.of(input));
    this.input = input;
    mapper = mapper(plan, context, recorder, stats);
    if (plan instanceof Plan.Filter filter && input instanceof WindowOperator window) {
      window.mayDropUnless(filter.condition());
    }
  }

  /** The mapping for one thread. */
  static UnaryOperator<Batch> mapper(
      Plan.Unary plan, QueryContext context, Recorder recorder, OperatorStats stats) {
    if (plan instanceof Plan.Project project) {
      return new Projection(project.outputs(), context, recorder, stats)::evaluate;
    }
    Projection condition =
        new Projection(List.of(((Plan.Filter) plan).condition()), context, recorder, stats);
    return batch -> {
      int[] rows = new int[batch.size()];
      int count = condition.trueRows(batch, rows);
      return count == batch.size() ? batch : batch.gather(rows, count);
    };
  }

  @Override
  void filterBy(KeyFilter filter) {
    filter.tell(
        input::filterBy,
        key ->
            plan instanceof Plan.Project project
                ? key.mapColumns(column -> project.outputs().get(column.index()))
                : key);
  }

  @Override
  void drain(Function<Recorder, Consumer<Batch>> newSink) {
    input.drain(threadRecorder -> {
      UnaryOperator<Batch> own = mapper((Plan.Unary) plan, context, threadRecorder, stats);
      Consumer<Batch> sink = newSink.apply(threadRecorder);
      return batch -> {
        Batch mapped = own.apply(batch);
        threadRecorder.lap(stats, mapped.size());
        if (mapped.size() > 0) {
          sink.accept(mapped);
        }
      };
    });
  }

  @Override
  @Nullable Batch produce() {
    Batch batch = pull();
    return batch == null ? null : mapper.apply(batch);
  }
}
