package io.teraleaf.server.write;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Cells;
import io.teraleaf.sql.statement.InsertSource;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Replaces the expressions of a VALUES list by their values. */
final class ComputedCells {
  private record Group(IntArrayList rows, VectorBuilder values) {}

  private final StrictEvaluator.Engine engine;
  private final WriteContext context;

  /** The cells that read subqueries, whose values one query finds. */
  private final Map<Cells.Computed, Value> queried = new HashMap<>();

  ComputedCells(StrictEvaluator.Engine engine, WriteContext context) {
    this.engine = engine;
    this.context = context;
  }

  /** Each column's cells, none of them computed. */
  List<List<Cells>> resolve(InsertSource.Rows rows) {
    if (!rows.subqueries().isEmpty()) {
      runSubqueries(rows);
    }
    List<List<Cells>> resolved = rows.columns().stream().map(this::resolveColumn).toList();
    StrictEvaluator.failOnWarning(context.evaluation().warnings());
    return resolved;
  }

  private void runSubqueries(InsertSource.Rows rows) {
    List<Cells.Computed> cells =
        rows.columns().stream()
            .flatMap(List::stream)
            .filter(Cells.Computed.class::isInstance)
            .map(Cells.Computed.class::cast)
            .filter(cell -> cell.value().descendants().anyMatch(ComputedCells::isSubquery))
            .toList();
    List<Expression> values = cells.stream().map(Cells.Computed::value).toList();
    Plan oneRow = new Plan.Values(values.stream().map(Expression::type).toList(), List.of(values));
    try (BatchStream result = context.queries().apply(new Query(oneRow, rows.subqueries()))) {
      for (Batch batch = result.next(); batch != null; batch = result.next()) {
        for (int i = 0; i < cells.size(); i++) {
          queried.put(cells.get(i), batch.column(i).get(0));
        }
      }
    }
  }

  private static boolean isSubquery(Expression part) {
    return part instanceof Expression.ScalarSubquery || part instanceof Expression.InSubquery;
  }

  private List<Cells> resolveColumn(List<Cells> column) {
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

  private Value valueOf(Cells.Computed cell) {
    Value known = queried.isEmpty() ? null : queried.get(cell);
    return known != null
        ? known
        : engine.apply(cell.value(), context.evaluation()).evaluate(Batch.ONE_EMPTY_ROW).get(0);
  }
}
