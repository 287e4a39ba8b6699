package io.teraleaf.server.write;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.load.DerivedColumns;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.execution.load.TableColumns;
import io.teraleaf.sql.statement.ComputedColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;

/** The SET clause of an UPDATE or of ON DUPLICATE KEY UPDATE. For one thread. */
final class RowAssigner {
  private final TableSchema table;
  private final List<ComputedColumn> assignments;
  private final TableColumns columns;
  private final StrictEvaluator[] evaluators;

  private final DerivedColumns derived;

  /** The columns with ON UPDATE CURRENT_TIMESTAMP that are not assigned. */
  private final List<Integer> stamped = new ArrayList<>(0);

  /** The generated columns that follow from the assigned and stamped ones. */
  private final List<Integer> regenerated;

  /** The columns that get new values and are part of a unique key. */
  private final List<Integer> uniqueColumns = new ArrayList<>(0);

  RowAssigner(
      TableSchema table,
      List<ComputedColumn> assignments,
      StrictEvaluator.Engine engine,
      EvaluationContext context) {
    this.table = table;
    this.assignments = assignments;
    columns = TableColumns.forChanges(table, context.bindings());
    evaluators = new StrictEvaluator[assignments.size()];
    List<Integer> written = new ArrayList<>();
    for (int i = 0; i < evaluators.length; i++) {
      ComputedColumn assignment = assignments.get(i);
      String name = table.columns().get(assignment.column()).name();
      evaluators[i] = new StrictEvaluator(engine, assignment.value(), name, context);
      written.add(assignment.column());
    }
    for (int column = 0; column < table.columns().size(); column++) {
      if (table.columns().get(column).stampedOnUpdate() && !written.contains(column)) {
        stamped.add(column);
        written.add(column);
      }
    }
    derived = new DerivedColumns(table, engine, context);
    regenerated = derived.following(written);
    written.addAll(regenerated);
    for (int column : written) {
      for (IndexSchema index : table.indexes()) {
        if (index.isEnforced() && index.columns().contains(column)) {
          uniqueColumns.add(column);
        }
      }
    }
  }

  boolean assigns(int column) {
    for (ComputedColumn assignment : assignments) {
      if (assignment.column() == column) {
        return true;
      }
    }
    return false;
  }

  boolean assignsUniqueKey() {
    return !uniqueColumns.isEmpty();
  }

  /**
   * The table's rows after the assignments. Only the {@link #changedRows} are fit to be stored, as
   * the others are stamped too.
   *
   * @param input the table's columns, and then any others that the assignments read
   * @param rowNumber the number by which the user knows a row
   */
  Batch apply(Batch input, Warnings notes, IntToLongFunction rowNumber) {
    IntFunction<String> place = row -> "row " + rowNumber.applyAsLong(row);
    try {
      return TableColumns.convertInRowOrder(
          input.size(), rows -> assign(input.slice(0, rows), notes, place));
    } catch (RejectedValue rejected) {
      throw rejected.toSqlException(rowNumber.applyAsLong(rejected.row()));
    }
  }

  private Batch assign(Batch input, Warnings notes, IntFunction<String> place) {
    List<ColumnVector> current = input.columns();
    for (int i = 0; i < evaluators.length; i++) {
      ComputedColumn assignment = assignments.get(i);
      ColumnVector values = evaluators[i].evaluate(new Batch(current, input.size()));
      current = new ArrayList<>(current);
      current.set(
          assignment.column(),
          columns.assign(assignment.column(), assignment.value().type(), values, notes, place));
    }
    Batch rows = new Batch(current.subList(0, table.columns().size()), input.size());
    for (int column : stamped) {
      rows = rows.with(column, ColumnVector.repeat(Layout.LONG, columns.now(column), rows.size()));
    }
    return derived.renew(rows, regenerated, notes, place);
  }

  /** The rows that {@link #apply} made differ, be it only in a way that a collation ignores. */
  int[] changedRows(Batch before, Batch after) {
    int[] changed = new int[before.size()];
    int count = 0;
    for (int row = 0; row < changed.length; row++) {
      for (int i = 0; i < assignments.size(); i++) {
        int column = assignments.get(i).column();
        if (RowOrder.compare(
                before.column(column), row, after.column(column), row, Collation.BINARY)
            != 0) {
          changed[count++] = row;
          break;
        }
      }
    }
    return count == changed.length ? changed : Arrays.copyOf(changed, count);
  }

  /** Whether {@link #apply} gave any row another value of a unique key. */
  boolean movedKeys(Batch before, Batch after) {
    for (int column : uniqueColumns) {
      Collation collation = table.columns().get(column).type().collation();
      for (int row = 0; row < before.size(); row++) {
        if (RowOrder.compare(before.column(column), row, after.column(column), row, collation)
            != 0) {
          return true;
        }
      }
    }
    return false;
  }
}
