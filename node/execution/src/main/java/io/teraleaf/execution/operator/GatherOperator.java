package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.exchange.Dispatch;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.optimizer.Optimizer;
import io.teraleaf.sql.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Starts a fragment on its leaves at once and reads from each in turn. */
final class GatherOperator extends Operator {
  /** The most keys of a join on the aggregator that are sent along as a condition. */
  private static final int MAX_SENT_KEYS = 2048;

  private final Dispatch dispatch;
  private final Deque<Batch> firstBatches = new ArrayDeque<>(0);
  private Plan fragment;
  private @Nullable Deque<ResultStream> unfinished;

  GatherOperator(Plan.Gather plan, Leaves leaves, QueryContext context) {
    super(plan, context, List.of());
    fragment = plan.input();
    dispatch =
        new Dispatch(leaves, context, (input, part) -> Operators.forQuery(input, part, leaves));
  }

  @Override
  void filterBy(KeyFilter filter) {
    if (filter.values().size() == 0 || filter.values().size() > MAX_SENT_KEYS) {
      return;
    }
    List<Expression> conditions = new ArrayList<>();
    for (int index = 0; index < filter.keys().size(); index++) {
      Expression key = filter.keys().get(index);
      ColumnVector values = filter.values().column(index);
      conditions.add(
          new Expression.InList(
              key,
              IntStream.range(0, values.size())
                  .<Expression>mapToObj(row -> new Expression.Literal(values.get(row), key.type()))
                  .toList()));
    }
    fragment = Optimizer.narrow(fragment, conditions);
  }

  @Override
  @Nullable Batch produce() {
    if (unfinished == null) {
      unfinished = new ArrayDeque<>(dispatch.start(fragment));
      recorder.count(stats, "leaves", unfinished.size());
      if (dispatch.hasInputs()) {
        pullFirstBatches(unfinished);
      }
    }
    if (!firstBatches.isEmpty()) {
      return firstBatches.removeFirst();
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

  /**
   * A leaf that has given a batch has opened its partitions, and reads on if they move. Until all
   * have, no row must reach the client, or the statement could not be tried again.
   */
  private void pullFirstBatches(Deque<ResultStream> streams) {
    for (int left = streams.size(); left > 0; left--) {
      ResultStream stream = streams.removeFirst();
      Batch batch = pull(stream);
      if (batch != null) {
        firstBatches.addLast(batch);
        streams.addLast(stream);
      }
    }
  }

  @Override
  List<OperatorProfile> inputProfiles() {
    return dispatch.profiles();
  }

  @Override
  void release() {
    dispatch.close();
  }
}
