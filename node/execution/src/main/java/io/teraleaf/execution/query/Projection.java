package io.teraleaf.execution.query;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.Evaluator;
import io.teraleaf.execution.expression.SessionLink;
import io.teraleaf.execution.profile.OperatorStats;
import io.teraleaf.execution.profile.Recorder;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.session.Variable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some expressions, prepared for one thread. A part that they repeat is computed once. */
public final class Projection {
  /** Looking for repeated parts would cost a small statement more than it saves. */
  private static final int ROWS_BEFORE_SHARING = 512;

  private final QueryContext context;
  private final Recorder recorder;
  private final OperatorStats stats;
  private final boolean labelsProfile;

  /** Whether a row may read a variable that the one before has assigned. */
  private final boolean goesRowByRow;

  private List<Expression> expressions;

  /** Null for a bare column, which needs none. */
  private @Nullable Evaluator[] evaluators;

  private List<Evaluator> sharedParts = List.of();
  private boolean mayShare;
  private long rowsSeen;

  public Projection(
      List<Expression> expressions, QueryContext context, Recorder recorder, OperatorStats stats) {
    this.context = context;
    this.recorder = recorder;
    this.stats = stats;
    this.expressions = expressions;
    evaluators = prepare(expressions, context);
    for (Expression expression : expressions) {
      mayShare |= !(expression instanceof Expression.ColumnRef) && !expression.children().isEmpty();
    }
    labelsProfile = mayShare && context.options().profile();
    SessionLink session = context.bindings().session();
    goesRowByRow =
        session != null
            && session.variables() != null
            && expressions.stream()
                    .flatMap(Expression::descendants)
                    .filter(Variable::isAccess)
                    .count()
                > 1;
  }

  private static @Nullable Evaluator[] prepare(List<Expression> expressions, QueryContext context) {
    @Nullable Evaluator[] evaluators = new Evaluator[expressions.size()];
    for (int i = 0; i < evaluators.length; i++) {
      if (!(expressions.get(i) instanceof Expression.ColumnRef)) {
        evaluators[i] = context.prepare(expressions.get(i));
      }
    }
    return evaluators;
  }

  public Batch evaluate(Batch given) {
    if (!goesRowByRow || given.size() <= 1) {
      return evaluateAtOnce(given);
    }
    BatchBuilder rows =
        new BatchBuilder(expressions.stream().map(Expression::type).toList(), given.size());
    for (int row = 0; row < given.size(); row++) {
      rows.append(evaluateAtOnce(given.slice(row, 1)));
    }
    return rows.build();
  }

  private Batch evaluateAtOnce(Batch given) {
    rowsSeen += given.size();
    if (mayShare && rowsSeen >= ROWS_BEFORE_SHARING) {
      shareCommonParts(given.columns().size());
    }
    Batch input = sharedParts.isEmpty() ? given : withSharedParts(given);
    List<ColumnVector> outputs = new ArrayList<>(evaluators.length);
    boolean compiled = labelsProfile && sharedParts.stream().anyMatch(Evaluator::isCompiled);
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

  private void shareCommonParts(int width) {
    mayShare = false;
    CommonParts parts = CommonParts.of(expressions, width);
    if (!parts.shared().isEmpty()) {
      sharedParts = parts.shared().stream().map(context::prepare).toList();
      expressions = parts.outputs();
      evaluators = prepare(expressions, context);
    }
  }

  private Batch withSharedParts(Batch given) {
    List<ColumnVector> columns = new ArrayList<>(given.columns());
    for (Evaluator part : sharedParts) {
      columns.add(part.evaluate(new Batch(List.copyOf(columns), given.size())));
    }
    return new Batch(columns, given.size());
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
