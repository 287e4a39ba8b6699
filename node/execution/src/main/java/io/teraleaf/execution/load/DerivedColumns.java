package io.teraleaf.execution.load;

import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.expression.Bindings;
import io.teraleaf.execution.expression.EvaluationContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fills the generated columns of rows, and those whose default is an expression. Each may read the
 * ones before it. For one thread. Its methods throw {@link RejectedValue} for the first bad row.
 */
public final class DerivedColumns {
  private record Derived(int column, boolean generated, RowExpression value) {}

  private final TableSchema table;
  private final Bindings bindings;
  private final List<Derived> derived = new ArrayList<>(0);
  private @Nullable TableColumns columns;

  public DerivedColumns(
      TableSchema table, StrictEvaluator.Engine engine, EvaluationContext context) {
    this.table = table;
    bindings = context.bindings();
    for (int index = 0; index < table.columns().size(); index++) {
      ColumnSchema column = table.columns().get(index);
      if (column.defaultValue() instanceof ColumnDefault.OfRow value) {
        derived.add(
            new Derived(
                index,
                column.isGenerated(),
                new RowExpression(table, value.expression(), column.name(), engine, context)));
      }
    }
  }

  /**
   * Completes new rows. A value that a generated column was given is replaced.
   *
   * @param defaulted for each given column that says DEFAULT in some rows, those rows
   */
  public Batch fill(
      Batch rows,
      Set<Integer> given,
      Map<Integer, int[]> defaulted,
      Warnings notes,
      IntFunction<String> place) {
    Batch filled = rows;
    for (Derived each : derived) {
      int[] some = defaulted.get(each.column);
      if (each.generated || !given.contains(each.column)) {
        filled = filled.with(each.column, compute(each, filled, notes, place));
      } else if (some != null && some.length > 0) {
        filled = filled.with(each.column, computeSome(each, filled, some, notes, place));
      }
    }
    return filled;
  }

  /** The generated columns that follow from some others, in their order. */
  public List<Integer> following(Collection<Integer> changed) {
    List<Integer> following = new ArrayList<>(0);
    for (Derived each : derived) {
      if (each.generated
          && each.value.inputs().stream()
              .anyMatch(input -> changed.contains(input) || following.contains(input))) {
        following.add(each.column);
      }
    }
    return following;
  }

  /** Works out again the columns that {@link #following} has named. */
  public Batch renew(Batch rows, List<Integer> stale, Warnings notes, IntFunction<String> place) {
    Batch renewed = rows;
    for (Derived each : derived) {
      if (stale.contains(each.column)) {
        renewed = renewed.with(each.column, compute(each, renewed, notes, place));
      }
    }
    return renewed;
  }

  private ColumnVector compute(
      Derived each, Batch rows, Warnings notes, IntFunction<String> place) {
    if (columns == null) {
      columns = TableColumns.forChanges(table, bindings);
    }
    return columns.assign(each.column, each.value.type(), each.value.evaluate(rows), notes, place);
  }

  private ColumnVector computeSome(
      Derived each, Batch rows, int[] some, Warnings notes, IntFunction<String> place) {
    ColumnVector given = rows.column(each.column);
    VectorBuilder both = new VectorBuilder(given.layout(), rows.size() + some.length);
    both.appendRange(given, 0, rows.size());
    try {
      both.appendRange(
          compute(each, rows.gather(some, some.length), notes, row -> place.apply(some[row])),
          0,
          some.length);
    } catch (RejectedValue rejected) {
      throw rejected.atRow(some[rejected.row()]);
    }
    int[] positions = IntStream.range(0, rows.size()).toArray();
    for (int index = 0; index < some.length; index++) {
      positions[some[index]] = rows.size() + index;
    }
    return both.build().gather(positions, positions.length);
  }
}
