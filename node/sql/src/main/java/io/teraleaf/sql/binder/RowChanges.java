package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.StoredColumns;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.TableChange;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Works out what an altered definition means for the rows that a table has. */
final class RowChanges {
  /** Beyond this, the slots of dropped columns are worth a rewrite. */
  private static final int MAX_DROPPED_SLOTS = 256;

  /** Rows in memory each get a copy of a new column's value. */
  private static final int MAX_INITIAL_BYTES = 256;

  private final BindingContext context;
  private final Succession change;
  private final TableSchema table;
  private final TableSchema altered;
  private final List<Integer> origins;

  RowChanges(BindingContext context, Succession change) {
    this.context = context;
    this.change = change;
    table = change.table();
    altered = change.altered();
    origins = change.origins();
  }

  /** Why the rows must be written anew, if they must. */
  Optional<String> reasonToCopy() {
    if (!altered.database().equals(table.database())) {
      return Optional.of("The table moves to another database");
    }
    if (!change.originsOf(altered.shardKey()).equals(table.shardKey())
        || !altered.sortKey().stream()
            .map(key -> new SortColumn(origins.get(key.column()), key.descending()))
            .toList()
            .equals(table.sortKey())) {
      return Optional.of("The shard key or the sort key changes");
    }
    if ((table.primaryKey().isPresent() || awaitsShardKey(table))
        && altered.primaryKey().filter(key -> key.id() == 0).isPresent()) {
      return Optional.of("The primary key changes");
    }
    for (IndexSchema index : altered.indexes()) {
      if (index.kind() != IndexSchema.Kind.PLAIN && !isEnforceableInPlace(index)) {
        return Optional.of("The columns of key '" + index.name() + "' change");
      }
    }
    return change
        .positions()
        .filter(column -> !staysInPlace(column))
        .mapToObj(
            column -> "The values of column '" + change.column(column).name() + "' must be written")
        .findFirst()
        .or(() ->
            slotCount() - origins.size() > MAX_DROPPED_SLOTS
                    || slotCount() > TableSchema.MAX_COLUMNS
                ? Optional.of("Too many columns have been dropped")
                : Optional.empty());
  }

  /** Whether a new primary key should place the rows, as it would have in CREATE TABLE. */
  static boolean awaitsShardKey(TableSchema table) {
    return table.shardKey().isEmpty() && !table.options().reference();
  }

  /** A key table keeps the types that it was made with, in which only strings can grow. */
  private boolean isEnforceableInPlace(IndexSchema index) {
    return index.columns().stream()
        .allMatch(position -> {
          ColumnSchema old = change.originOf(position);
          SqlType type = change.column(position).type();
          return old != null
              && (altered.isLocal(index) || type.isString() || type.equals(old.type()));
        });
  }

  private boolean staysInPlace(int position) {
    ColumnSchema column = change.column(position);
    ColumnSchema old = change.originOf(position);
    if (change.becomesAutoIncrement(position)) {
      return false;
    }
    if (old == null) {
      return !(column.defaultValue() instanceof ColumnDefault.OfRow)
          && !(InitialValues.of(context, column) instanceof Value.OfBytes(byte[] bytes)
              && bytes.length > MAX_INITIAL_BYTES);
    }
    // A prefix follows its column, under whichever name.
    return Widening.keepsValues(old.type(), column.type())
        && (!column.isGenerated()
            || column.visibility() == ColumnSchema.Visibility.KEY_PREFIX
            || column.defaultValue().equals(old.defaultValue()));
  }

  private int slotCount() {
    return StoredColumns.of(table).slots().size()
        + Collections.frequency(origins, ColumnChanges.ADDED);
  }

  /** Where the columns lie if the rows stay. */
  StoredColumns storedColumns() {
    StoredColumns before = StoredColumns.of(table);
    List<StoredColumns.Slot> slots = new ArrayList<>(before.slots());
    List<Integer> places = new ArrayList<>();
    for (int position = 0; position < origins.size(); position++) {
      ColumnSchema column = change.column(position);
      if (change.originOf(position) == null) {
        places.add(slots.size());
        slots.add(new StoredColumns.Slot(column.type(), InitialValues.of(context, column)));
      } else {
        int place = before.placeOf(origins.get(position));
        places.add(place);
        slots.set(place, new StoredColumns.Slot(column.type(), slots.get(place).initial()));
      }
    }
    StoredColumns after = new StoredColumns(List.copyOf(slots), List.copyOf(places));
    return after.equals(before) ? table.stored() : after;
  }

  /** See {@link TableChange#earlyIndexes}. The others are left to the background. */
  SortedMap<Integer, IndexSchema> earlyIndexes() {
    SortedMap<Integer, IndexSchema> early = new TreeMap<>();
    for (int place = 0; place < altered.indexes().size(); place++) {
      IndexSchema index = altered.indexes().get(place);
      List<Integer> before = change.originsOf(index.columns());
      if (index.id() == 0 && index.condition() == null && !before.contains(ColumnChanges.ADDED)) {
        early.put(place, index.withColumns(before));
      }
    }
    return early;
  }

  List<TableChange.Requirement> requirements() {
    List<TableChange.Requirement> requirements = new ArrayList<>();
    for (int position = 0; position < origins.size(); position++) {
      ColumnSchema column = change.column(position);
      ColumnSchema old = change.originOf(position);
      if (old == null
          && InitialValues.lacksDefault(column)
          && column.type().isTemporal()
          && column.type().kind() != TypeKind.TIME
          && !context.session().sqlMode().allowsZeroDates()) {
        requirements.add(
            new TableChange.Requirement(
                firstRow(change.oldRows()),
                ErrorCode.TRUNCATED_WRONG_VALUE,
                "Incorrect date value: '0000-00-00' for column '%s' at row 1; give it a DEFAULT"
                    .formatted(column.name())));
      } else if (old != null && old.nullable() && !column.nullable() && !isWorkedOut(position)) {
        requirements.add(
            new TableChange.Requirement(
                firstRow(
                    new Plan.Filter(
                        change.oldRows(), new Expression.IsNull(change.oldValue(position)))),
                ErrorCode.INVALID_USE_OF_NULL,
                "Invalid use of NULL value in column '" + old.name() + "'"));
      }
    }
    return requirements;
  }

  private boolean isWorkedOut(int position) {
    return change.column(position).autoIncrement() || change.column(position).isGenerated();
  }

  /** {@code restarts} after {@code AUTO_INCREMENT = n}. */
  TableChange.@Nullable Counter counter(boolean restarts, boolean copies) {
    int position =
        change.positions().filter(each -> change.column(each).autoIncrement()).findAny().orElse(-1);
    ColumnSchema old = position < 0 ? null : change.originOf(position);
    if (old == null || !old.autoIncrement()) {
      return null;
    }
    if (restarts) {
      Plan values = new Plan.Project(change.oldRows(), List.of(change.oldValue(position)));
      return new TableChange.Counter(
          context.finish(new Plan.TopN(values, List.of(new SortColumn(0, true)), 1)));
    }
    return copies || !old.type().equals(change.column(position).type())
        ? new TableChange.Counter(null)
        : null;
  }

  private Query firstRow(Plan rows) {
    return context.finish(new Plan.Limit(new Plan.Project(rows, List.of(Literals.of(1))), 0, 1));
  }
}
