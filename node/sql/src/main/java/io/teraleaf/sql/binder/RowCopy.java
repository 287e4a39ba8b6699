package io.teraleaf.sql.binder;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.sql.describe.TableKeys;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.TableChange;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;

/**
 * Plans the copy of a table's rows for its altered definition.
 *
 * <p>To catch up with writers, it copies once more all rows that equal a note of their log, in
 * columns whose values it leaves as they are. Any such columns will do, since equal rows go
 * together; those of a key make it quick.
 */
final class RowCopy implements TableChange.Replay {
  private final BindingContext context;
  private final Succession change;

  /** The positions that the query fills, and its values for them. */
  private final List<Integer> given = new ArrayList<>();

  private final List<Expression> values = new ArrayList<>();
  private final List<Integer> logged;

  RowCopy(BindingContext context, Succession change) {
    this.context = context;
    this.change = change;
    change.positions().forEach(this::fill);
    logged = loggedColumns();
  }

  private void fill(int position) {
    ColumnSchema column = change.column(position);
    boolean added = change.originOf(position) == null;
    if (added ? InitialValues.lacksDefault(column) : !column.isGenerated()) {
      given.add(position);
      values.add(
          added
              ? new Expression.Literal(InitialValues.of(context, column), column.type())
              : copiedValue(position));
    }
  }

  /** Local time cannot tell apart the two hours around a change of clocks, but text can. */
  private Expression copiedValue(int position) {
    Expression value = change.oldValue(position);
    return value.type().kind() == TypeKind.TIMESTAMP
            && change.column(position).type().kind() == TypeKind.TIMESTAMP
            && !context.zone().getRules().isFixedOffset()
        ? context.call("concat", List.of(value, Literals.of("+00:00")))
        : Relation.inLocalTime(context, value);
  }

  /** There are none across databases, as one transaction must change both the log and the copy. */
  private List<Integer> loggedColumns() {
    TableSchema table = change.table();
    if (table.isTemporary()
        || !change.altered().database().equals(table.database())
        || change.positions().anyMatch(change::becomesAutoIncrement)) {
      return List.of();
    }
    List<Integer> lasting =
        change.originsOf(change.positions().filter(this::keepsItsValues).boxed().toList());
    return TableKeys.ready(table).stream()
        .filter(key -> key.isUnique() && !TableKeys.hasNullableColumn(table, key))
        .map(IndexSchema::columns)
        .filter(lasting::containsAll)
        .findFirst()
        .orElseGet(() -> lasting.stream().limit(IndexSchema.MAX_COLUMNS).toList());
  }

  private boolean keepsItsValues(int position) {
    ColumnSchema column = change.column(position);
    ColumnSchema old = change.originOf(position);
    return old != null
        && old.type().equals(column.type())
        && (column.nullable() || !old.nullable())
        && !column.isGenerated()
        && !column.type().isJson();
  }

  /** A column that was AUTO_INCREMENT before is not while it is copied, so a 0 stays a 0. */
  TableChange.Copy plan() {
    TableSchema altered = change.altered();
    List<ColumnSchema> columns =
        change
            .positions()
            .mapToObj(position ->
                change.becomesAutoIncrement(position)
                    ? change.column(position)
                    : change.column(position).withoutAutoIncrement())
            .toList();
    return new TableChange.Copy(
        altered
            .withColumns(columns, altered.shardKey(), altered.sortKey(), altered.indexes())
            .withConstraints(Constraints.NONE.withChecks(altered.constraints().checks())),
        converted(change.oldRows()),
        List.copyOf(given),
        logged);
  }

  @Override
  public Query anyNote(TableSchema log) {
    return context.finish(new Plan.Limit(withRowIds(log), 0, 1));
  }

  @Override
  public Statement.Delete staleRows(TableSchema target, TableSchema log) {
    List<Integer> columns = logged.stream().map(change.origins()::indexOf).toList();
    return delete(target, noted(withRowIds(target), columns, target, log));
  }

  @Override
  public Query freshRows(TableSchema log) {
    return converted(noted(change.oldRows(), logged, change.table(), log));
  }

  @Override
  public Statement.Delete allNotes(TableSchema log) {
    return delete(log, withRowIds(log));
  }

  private Query converted(Plan oldRows) {
    return context.finish(new Plan.Project(oldRows, List.copyOf(values)));
  }

  private Statement.Delete delete(TableSchema table, Plan rows) {
    return new Statement.Delete(table, context.finish(rows), table.allColumns(), false);
  }

  private static Plan noted(Plan rows, List<Integer> columns, TableSchema table, TableSchema log) {
    List<Expression> conditions = new ArrayList<>();
    for (int part = 0; part < columns.size(); part++) {
      ColumnSchema column = table.columns().get(columns.get(part));
      conditions.add(
          new Expression.Comparison(
              column.nullable() ? ComparisonOperator.NULL_SAFE_EQUAL : ComparisonOperator.EQUAL,
              new Expression.ColumnRef(columns.get(part), column.type()),
              new Expression.ColumnRef(rows.types().size() + part, column.type())));
    }
    return new Plan.Join(
        rows, new Plan.Scan(log, log.allColumns(), List.of()), conditions, JoinKind.SEMI);
  }

  private static Plan withRowIds(TableSchema table) {
    List<Integer> columns = new ArrayList<>(table.allColumns());
    columns.add(RowIds.COLUMN);
    return new Plan.Scan(table, List.copyOf(columns), List.of());
  }
}
