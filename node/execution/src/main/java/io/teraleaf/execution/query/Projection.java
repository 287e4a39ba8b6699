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

/** Some expressions, prepared for one thread. */
public final class Projection {
  private final List<Evaluator> evaluators;
  private final Recorder recorder;
  private final OperatorStats stats;
  private final boolean computes;

  public Projection(
      List<Expression> expressions, QueryContext context, Recorder recorder, OperatorStats stats) {
    this.recorder = recorder;
    this.stats = stats;
    evaluators = expressions.stream().map(context::prepare).toList();
    computes = expressions.stream().anyMatch(expression -> !expression.children().isEmpty());
  }

  public Batch evaluate(Batch input) {
    List<ColumnVector> outputs = new ArrayList<>(evaluators.size());
    boolean compiled = false;
    for (Evaluator evaluator : evaluators) {
      outputs.add(evaluator.evaluate(input));
      compiled |= evaluator.isCompiled();
    }
    if (computes) {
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
