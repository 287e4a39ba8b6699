package io.teraleaf.execution.interpreter;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.function.call.Workspace;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CASE or COALESCE: each row takes the first alternative that applies, and sees no later one. */
final class ChoiceNode implements Node {
  /** Without a condition, an alternative applies where its result is not NULL. */
  private record Alternative(@Nullable Branch condition, Branch result) {}

  private final List<Alternative> alternatives;
  private final Branch otherwise;
  private final Layout layout;
  private final Workspace workspace;

  private ChoiceNode(
      List<Alternative> alternatives,
      Expression otherwise,
      Layout layout,
      Interpreter interpreter) {
    this.alternatives = alternatives;
    this.otherwise = new Branch(otherwise, interpreter);
    this.layout = layout;
    this.workspace = interpreter.workspace();
  }

  static Node searched(Case choice, Interpreter interpreter) {
    List<Alternative> alternatives =
        choice.branches().stream()
            .map(when ->
                new Alternative(
                    new Branch(when.condition(), interpreter),
                    new Branch(when.result(), interpreter)))
            .toList();
    return new ChoiceNode(alternatives, choice.otherwise(), choice.type().layout(), interpreter);
  }

  static Node coalesce(Call call, Interpreter interpreter) {
    List<Expression> arguments = call.arguments();
    List<Alternative> alternatives =
        arguments.subList(0, arguments.size() - 1).stream()
            .map(argument -> new Alternative(null, new Branch(argument, interpreter)))
            .toList();
    return new ChoiceNode(alternatives, arguments.getLast(), call.type().layout(), interpreter);
  }

  @Override
  public ColumnVector evaluate(Batch batch) {
    Selection selection = new Selection(batch);
    for (int i = 0; i < alternatives.size() && selection.openCount > 0; i++) {
      Alternative alternative = alternatives.get(i);
      if (alternative.condition == null) {
        selection.takeUnlessNull(alternative.result);
      } else {
        selection.takeWhere(alternative.condition, alternative.result);
      }
    }
    return selection.finish();
  }

  /** Collects the results in the order of the alternatives, and where each row's went. */
  private final class Selection {
    private final Batch batch;
    private final VectorBuilder results;
    private final int[] positions;
    private final int[] open;
    private final int[] taken;
    private int openCount;

    Selection(Batch batch) {
      this.batch = batch;
      openCount = batch.size();
      results = new VectorBuilder(layout, openCount);
      positions = new int[openCount];
      open = Branch.allRows(openCount);
      taken = new int[openCount];
    }

    void takeWhere(Branch condition, Branch result) {
      LongVector truth = (LongVector) condition.evaluate(batch, open, openCount);
      int takenCount = 0;
      for (int i = 0; i < openCount; i++) {
        taken[takenCount] = open[i];
        open[i - takenCount] = open[i];
        takenCount += truth.values()[i] != 0 && !truth.isNull(i) ? 1 : 0;
      }
      openCount -= takenCount;
      take(result, taken, takenCount);
    }

    void takeUnlessNull(Branch result) {
      ColumnVector values = result.evaluate(batch, open, openCount);
      int[] present = taken;
      int presentCount = 0;
      for (int i = 0; i < openCount; i++) {
        positions[open[i]] = results.size() + presentCount;
        present[presentCount] = i;
        open[i - presentCount] = open[i];
        presentCount += values.isNull(i) ? 0 : 1;
      }
      openCount -= presentCount;
      append(openCount == 0 ? values : values.gather(present, presentCount));
    }

    ColumnVector finish() {
      take(otherwise, open, openCount);
      return results.build().gather(positions, positions.length);
    }

    private void take(Branch result, int[] rows, int count) {
      if (count > 0) {
        for (int i = 0; i < count; i++) {
          positions[rows[i]] = results.size() + i;
        }
        append(result.evaluate(batch, rows, count));
      }
    }

    private void append(ColumnVector values) {
      if (layout == Layout.BYTES) {
        workspace.chargeGrowing(values.sizeBytes());
      }
      results.appendAll(values);
    }
  }
}
