package io.teraleaf.execution.load;

import io.teraleaf.core.schema.StoredExpression;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.PlanCodec;
import java.util.ArrayList;
import java.util.List;

/** Works out an expression that a table keeps, for some of its rows. For one thread. */
public final class RowExpression {
  private final List<Integer> inputs;
  private final SqlType type;
  private final TableColumns columns;
  private final StrictEvaluator evaluator;

  /** {@code column} is named in its errors. */
  public RowExpression(
      TableSchema table,
      StoredExpression stored,
      String column,
      StrictEvaluator.Engine engine,
      EvaluationContext context) {
    Expression bound = PlanCodec.decode(stored.bound());
    inputs = table.indexesOf(stored.columns());
    type = bound.type();
    columns = TableColumns.forChanges(table, context.bindings());
    evaluator = new StrictEvaluator(engine, bound, column, context);
  }

  SqlType type() {
    return type;
  }

  List<Integer> inputs() {
    return inputs;
  }

  /**
   * A value for each of some rows, which have all columns as stored.
   *
   * @throws RejectedValue for the first row that fails
   */
  public ColumnVector evaluate(Batch rows) {
    List<ColumnVector> read = new ArrayList<>(inputs.size());
    inputs.forEach(column -> read.add(columns.asLocal(column, rows.column(column))));
    return evaluator.evaluate(new Batch(read, rows.size()));
  }
}
