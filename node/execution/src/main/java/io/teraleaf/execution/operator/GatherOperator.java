package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Starts a fragment on all leaves at once and reads from each in turn. */
final class GatherOperator extends Operator {
  private final Plan.Gather gather;
  private final Leaves leaves;
  private final Deque<ResultStream> unfinished = new ArrayDeque<>();
  private @Nullable List<ResultStream> streams;

  GatherOperator(Plan.Gather plan, Leaves leaves, QueryContext context) {
    super(plan, context, List.of());
    gather = plan;
    this.leaves = leaves;
  }

  @Override
  @Nullable Batch produce() {
    if (streams == null) {
      Plan below = gather.input();
      while (below instanceof Plan.Unary unary) {
        below = unary.input();
      }
      streams = new ArrayList<>();
      for (Leaves.Target leaf : leaves.holding(((Plan.Scan) below).table(), null)) {
        streams.add(leaf.start(gather.input(), List.of(), context));
      }
      unfinished.addAll(streams);
      recorder.count(stats, "leaves", streams.size());
    }
    while (!unfinished.isEmpty()) {
      ResultStream stream = unfinished.removeFirst();
      Batch batch = pull(stream);
      if (batch != null) {
        unfinished.addLast(stream);
        return batch;
      }
    }
    return null;
  }

  @Override
  List<OperatorProfile> inputProfiles() {
    return streams == null
        ? List.of()
        : streams.stream().map(ResultStream::profile).reduce(OperatorProfile::plus).stream()
            .toList();
  }

  @Override
  void release() {
    if (streams != null) {
      streams.forEach(ResultStream::close);
    }
  }
}
