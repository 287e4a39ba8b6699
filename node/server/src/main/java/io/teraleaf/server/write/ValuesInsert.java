package io.teraleaf.server.write;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.expression.EvaluationContext;
import io.teraleaf.execution.load.DerivedColumns;
import io.teraleaf.execution.load.StrictEvaluator;
import io.teraleaf.execution.load.TableColumns;
import io.teraleaf.sql.statement.Cells;
import io.teraleaf.sql.statement.InsertSource;
import io.teraleaf.sql.statement.Statement;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** INSERT ... VALUES and INSERT ... SET. */
final class ValuesInsert {
  /** The cells of a group that fall in a run of rows: {@code rows[from, to)}. */
  private record Part(int[] rows, int from, int to) {
    static Part of(int[] rows, int firstRow, int rowCount) {
      return new Part(rows, indexOf(rows, firstRow), indexOf(rows, firstRow + rowCount));
    }

    private static int indexOf(int[] rows, int row) {
      int found = Arrays.binarySearch(rows, row);
      return found < 0 ? -found - 1 : found;
    }

    int size() {
      return to - from;
    }

    int row(int index) {
      return rows[from + index];
    }
  }

  private final Statement.Insert insert;
  private final StrictEvaluator.Engine engine;
  private final EvaluationContext context;
  private final TableSink sink;
  private final TableColumns columns;
  private final DerivedColumns derived;

  ValuesInsert(
      Statement.Insert insert,
      StrictEvaluator.Engine engine,
      EvaluationContext context,
      TableSink sink) {
    this.insert = insert;
    this.engine = engine;
    this.context = context;
    this.sink = sink;
    columns = new TableColumns(insert.table(), context.bindings());
    derived = new DerivedColumns(insert.table(), engine, context);
  }

  void run(InsertSource.Rows source) {
    columns.checkDefaults(insert.columns(), sink.notes());
    List<List<Cells>> cells = new ComputedCells(engine, context).resolve(source);
    checkGenerated(cells);
    if (source.rowCount() == 1 && !context.bindings().mode().isStrict()) {
      refuseNulls(cells);
    }
    for (int next = 0; next < source.rowCount(); next += Batch.TARGET_ROWS) {
      int first = next;
      int count = Math.min(Batch.TARGET_ROWS, source.rowCount() - first);
      try {
        sink.accept(
            sink.inTurn(
                TableColumns.convertInRowOrder(count, rows -> convert(cells, first, rows))));
      } catch (RejectedValue rejected) {
        throw rejected.toSqlException(first + rejected.row() + 1L);
      }
    }
  }

  /** Outside strict mode their values are passed over, as MariaDB's dumps list them. */
  private void checkGenerated(List<List<Cells>> cells) {
    for (int i = 0; i < cells.size(); i++) {
      ColumnSchema column = insert.table().columns().get(insert.columns().get(i));
      if (column.isGenerated()
          && !cells.get(i).stream().allMatch(Cells.Defaults.class::isInstance)) {
        SqlException refusal = column.refusalOfValue(insert.table());
        if (context.bindings().mode().isStrict()) {
          throw refusal;
        }
        sink.notes().warn(refusal.code(), refusal.getMessage());
      }
    }
  }

  /** As in MySQL, no mode lets a single row give NULL to a column that allows none. */
  private void refuseNulls(List<List<Cells>> row) {
    for (int i = 0; i < row.size(); i++) {
      ColumnSchema column = insert.table().columns().get(insert.columns().get(i));
      if (row.get(i).getFirst() instanceof Cells.Literals cell
          && cell.values().isNull(0)
          && !column.nullable()
          && !column.isGenerated()
          && !column.autoIncrement()) {
        throw RejectedValue.ofNull(column, 0).toSqlException(1);
      }
    }
  }

  private Batch convert(List<List<Cells>> cells, int first, int count) {
    Map<Integer, ColumnVector> stored = new HashMap<>();
    Map<Integer, int[]> defaulted = new HashMap<>();
    for (int i = 0; i < cells.size(); i++) {
      int column = insert.columns().get(i);
      ColumnSchema schema = insert.table().columns().get(column);
      if (!schema.isGenerated()) {
        stored.put(column, convertColumn(column, cells.get(i), first, count));
      }
      if (schema.defaultValue() instanceof ColumnDefault.Computed) {
        defaulted.put(column, defaultedRows(cells.get(i), first, count));
      }
    }
    return derived.fill(
        columns.complete(stored, count),
        stored.keySet(),
        defaulted,
        sink.notes(),
        row -> "row " + (first + row + 1));
  }

  private static int[] defaultedRows(List<Cells> groups, int first, int count) {
    return groups.stream()
        .filter(Cells.Defaults.class::isInstance)
        .map(group -> Part.of(((Cells.Defaults) group).rows(), first, count))
        .flatMapToInt(part -> IntStream.range(0, part.size()).map(index -> part.row(index) - first))
        .toArray();
  }

  /** Converts group by group, and then puts the values back in the order of their rows. */
  private ColumnVector convertColumn(int column, List<Cells> groups, int first, int count) {
    Layout layout = insert.table().columns().get(column).type().layout();
    if (groups.size() == 1 && groups.getFirst() instanceof Cells.Literals all) {
      return assign(column, all, new Part(all.rows(), first, first + count), first);
    }
    VectorBuilder grouped = new VectorBuilder(layout, count);
    int[] positions = new int[count];
    for (Cells group : groups) {
      int[] rows =
          group instanceof Cells.Literals literals
              ? literals.rows()
              : ((Cells.Defaults) group).rows();
      Part part = Part.of(rows, first, count);
      if (part.size() == 0) {
        continue;
      }
      if (group instanceof Cells.Defaults) {
        columns.checkDefault(column, sink.notes());
      }
      ColumnVector values =
          group instanceof Cells.Literals literals
              ? assign(column, literals, part, first)
              : ColumnVector.repeat(layout, columns.defaultValue(column), part.size());
      if (part.size() == count) {
        return values;
      }
      for (int i = 0; i < part.size(); i++) {
        positions[part.row(i) - first] = grouped.size() + i;
      }
      grouped.appendAll(values);
    }
    return grouped.build().gather(positions, count);
  }

  private ColumnVector assign(int column, Cells.Literals literals, Part part, int first) {
    try {
      return columns.assign(
          column,
          literals.type(),
          literals.values().slice(part.from(), part.size()),
          sink.notes(),
          index -> "row " + (part.row(index) + 1));
    } catch (RejectedValue rejected) {
      throw rejected.atRow(part.row(rejected.row()) - first);
    }
  }
}
