package io.teraleaf.execution.interpreter;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.List;

/** An expression that is evaluated for only some rows of a batch. */
final class Branch {
  private final Node node;
  private final List<Integer> columns;

  Branch(Expression expression, Interpreter interpreter) {
    node = interpreter.build(expression);
    columns = expression.inputColumns();
  }

  static int[] allRows(int size) {
    int[] rows = new int[size];
    for (int row = 0; row < size; row++) {
      rows[row] = row;
    }
    return rows;
  }

  /** One value for each of the first {@code count} listed rows, which ascend. */
  ColumnVector evaluate(Batch batch, int[] rows, int count) {
    if (count == batch.size()) {
      return node.evaluate(batch);
    }
    // The columns that the expression does not read keep their places and are not gathered.
    List<ColumnVector> gathered = new ArrayList<>(batch.columns());
    for (int column : columns) {
      gathered.set(column, batch.column(column).gather(rows, count));
    }
    return node.evaluate(new Batch(gathered, count));
  }
}
