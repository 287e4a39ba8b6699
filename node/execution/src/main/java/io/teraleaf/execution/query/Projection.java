package io.teraleaf.execution.query;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some expressions, prepared for one thread. */
public final class Projection {
  private final List<Expression> expressions;

  /** Null for a bare column, which needs none. */
  private final @Nullable Evaluator[] evaluators;

  private final Recorder recorder;
  private final OperatorStats stats;
  private final boolean labelsProfile;

  public Projection(
      List<Expression> expressions, QueryContext context, Recorder recorder, OperatorStats stats) {
    this.recorder = recorder;
    this.stats = stats;
    this.expressions = expressions;
    evaluators = new Evaluator[expressions.size()];
    boolean compound = false;
    for (int i = 0; i < evaluators.length; i++) {
      Expression expression = expressions.get(i);
      if (!(expression instanceof Expression.ColumnRef)) {
        evaluators[i] = context.prepare(expression);
        compound |= !expression.children().isEmpty();
      }
    }
    labelsProfile = compound && context.options().profile();
  }

  public Batch evaluate(Batch input) {
    List<ColumnVector> outputs = new ArrayList<>(evaluators.length);
    boolean compiled = false;
    for (int i = 0; i < evaluators.length; i++) {
      Evaluator evaluator = evaluators[i];
      if (evaluator == null) {
        outputs.add(input.column(((Expression.ColumnRef) expressions.get(i)).index()));
      } else {
        outputs.add(evaluator.evaluate(input));
        compiled |= labelsProfile && evaluator.isCompiled();
      }
    }
    if (labelsProfile) {
      recorder.label(stats, "expressions", compiled ? "compiled" : "interpreted");
    }
    return new Batch(outputs, input.size());
  }

  /** Lists the rows for which the first expression, a condition, is true; gives their number. */
  public int trueRows(Batch input, int[] rows) {
    LongVector truth = (LongVector) evaluate(input).column(0);
    long[] values = truth.values();
    boolean[] nulls = truth.nulls();
    int count = 0;
    for (int row = 0; row < input.size(); row++) {
      rows[count] = row;
      count += values[row] != 0 && (nulls == null || !nulls[row]) ? 1 : 0;
    }
    return count;
  }
}
