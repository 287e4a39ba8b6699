package io.teraleaf.server.write;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.sql.statement.Cells;
import io.teraleaf.sql.statement.InsertSource;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replaces the expressions of a VALUES list by their values. */
final class ComputedCells {
  private record Group(IntArrayList rows, VectorBuilder values) {}

  private final StrictEvaluator.Engine engine;
  private final EvaluationContext context;

  /** The list's subqueries have run in the context. */
  ComputedCells(StrictEvaluator.Engine engine, EvaluationContext context) {
    this.engine = engine;
    this.context = context;
  }

  /** Each column's cells, none of them computed. */
  List<List<Cells>> resolve(InsertSource.Rows rows) {
    List<List<Cells>> resolved = new ArrayList<>(rows.columns().size());
    for (List<Cells> column : rows.columns()) {
      resolved.add(resolveColumn(column));
    }
    StrictEvaluator.failOnWarning(context.warnings(), context.bindings().mode());
    return resolved;
  }

  private List<Cells> resolveColumn(List<Cells> column) {
    if (column.size() == 1) {
      return column.getFirst() instanceof Cells.Computed cell ? List.of(alone(cell)) : column;
    }
    List<Cells> resolved = new ArrayList<>();
    Map<SqlType, Group> groups = new LinkedHashMap<>();
    for (Cells cells : column) {
      if (cells instanceof Cells.Computed cell) {
        Group group =
            groups.computeIfAbsent(
                cell.value().type(),
                type -> new Group(new IntArrayList(), new VectorBuilder(type.layout(), 1)));
        group.rows().add(cell.row());
        group.values().append(valueOf(cell));
      } else {
        resolved.add(cells);
      }
    }
    groups.forEach((type, group) ->
        resolved.add(new Cells.Literals(group.rows().toIntArray(), type, group.values().build())));
    return resolved;
  }

  private Cells alone(Cells.Computed cell) {
    SqlType type = cell.value().type();
    return new Cells.Literals(
        new int[] {cell.row()}, type, ColumnVector.of(type.layout(), List.of(valueOf(cell))));
  }

  private Value valueOf(Cells.Computed cell) {
    Value given = StrictEvaluator.givenValue(cell.value(), context.bindings());
    return given != null
        ? given
        : engine.apply(cell.value(), context).evaluate(Batch.ONE_EMPTY_ROW).get(0);
  }
}
