package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.Constraints;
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
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Works out what an altered definition means for the rows that a table has. */
final class RowChanges {
  /** Beyond this, the slots of dropped columns are worth a rewrite. */
  private static final int MAX_DROPPED_SLOTS = 256;

  /** Rows in memory each get a copy of a new column's value. */
  private static final int MAX_INITIAL_BYTES = 256;

  private final BindingContext context;
  private final TableSchema table;
  private final TableSchema altered;
  private final List<Integer> origins;

  /** See {@link ColumnChanges#origins}. */
  RowChanges(
      BindingContext context, TableSchema table, TableSchema altered, List<Integer> origins) {
    this.context = context;
    this.table = table;
    this.altered = altered;
    this.origins = origins;
  }

  /** Why the rows must be written anew, if they must. */
  Optional<String> reasonToCopy() {
    if (!altered.database().equals(table.database())) {
      return Optional.of("The table moves to another database");
    }
    if (!originsOf(altered.shardKey()).equals(table.shardKey())
        || !altered.sortKey().stream()
            .map(key -> new SortColumn(origins.get(key.column()), key.descending()))
            .toList()
            .equals(table.sortKey())) {
      return Optional.of("The shard key or the sort key changes");
    }
    if (table.primaryKey().isPresent()
        && altered.primaryKey().filter(key -> key.id() == 0).isPresent()) {
      return Optional.of("The primary key changes");
    }
    for (IndexSchema index : altered.indexes()) {
      if (index.kind() != IndexSchema.Kind.PLAIN && !isEnforceableInPlace(index)) {
        return Optional.of("The columns of key '" + index.name() + "' change");
      }
    }
    return positions()
        .filter(column -> !staysInPlace(column))
        .mapToObj(column -> "The values of column '" + column(column).name() + "' must be written")
        .findFirst()
        .or(() ->
            slotCount() - origins.size() > MAX_DROPPED_SLOTS
                    || slotCount() > TableSchema.MAX_COLUMNS
                ? Optional.of("Too many columns have been dropped")
                : Optional.empty());
  }

  /** A key table keeps the types that it was made with, in which only strings can grow. */
  private boolean isEnforceableInPlace(IndexSchema index) {
    return index.columns().stream()
        .allMatch(position -> {
          ColumnSchema old = originOf(position);
          SqlType type = column(position).type();
          return old != null
              && (altered.isLocal(index) || type.isString() || type.equals(old.type()));
        });
  }

  private boolean staysInPlace(int position) {
    ColumnSchema column = column(position);
    ColumnSchema old = originOf(position);
    if (old == null) {
      return !column.autoIncrement()
          && !(column.defaultValue() instanceof ColumnDefault.OfRow)
          && !(initialValue(column) instanceof Value.OfBytes(byte[] bytes)
              && bytes.length > MAX_INITIAL_BYTES);
    }
    return Widening.keepsValues(old.type(), column.type())
        && (old.autoIncrement() || !column.autoIncrement())
        && (!column.isGenerated() || column.defaultValue().equals(old.defaultValue()));
  }

  private long slotCount() {
    return StoredColumns.of(table).slots().size()
        + Collections.frequency(origins, ColumnChanges.ADDED);
  }

  /** Where the columns lie if the rows stay. */
  StoredColumns storedColumns() {
    StoredColumns before = StoredColumns.of(table);
    List<StoredColumns.Slot> slots = new ArrayList<>(before.slots());
    List<Integer> places = new ArrayList<>();
    for (int position = 0; position < origins.size(); position++) {
      ColumnSchema column = column(position);
      if (originOf(position) == null) {
        places.add(slots.size());
        slots.add(new StoredColumns.Slot(column.type(), initialValue(column)));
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
      List<Integer> before = originsOf(index.columns());
      if (index.id() == 0 && index.condition() == null && !before.contains(ColumnChanges.ADDED)) {
        early.put(place, index.withColumns(before));
      }
    }
    return early;
  }

  List<TableChange.Requirement> requirements() {
    List<TableChange.Requirement> requirements = new ArrayList<>();
    for (int position = 0; position < origins.size(); position++) {
      ColumnSchema column = column(position);
      ColumnSchema old = originOf(position);
      if (old == null && lacksValue(column) && Assignment.implicitValue(column.type()) == null) {
        requirements.add(
            new TableChange.Requirement(
                firstRow(allRows()),
                ErrorCode.TRUNCATED_WRONG_VALUE,
                "Incorrect date value: '0000-00-00' for column '%s' at row 1; give it a DEFAULT"
                    .formatted(column.name())));
      } else if (old != null && old.nullable() && !column.nullable() && !isWorkedOut(position)) {
        requirements.add(
            new TableChange.Requirement(
                firstRow(new Plan.Filter(allRows(), new Expression.IsNull(oldValue(position)))),
                ErrorCode.INVALID_USE_OF_NULL,
                "Invalid use of NULL value in column '" + old.name() + "'"));
      }
    }
    return requirements;
  }

  private boolean isWorkedOut(int position) {
    return column(position).autoIncrement() || column(position).isGenerated();
  }

  /** A column that was AUTO_INCREMENT before is not while it is copied, so a 0 stays a 0. */
  TableChange.Copy copy() {
    List<ColumnSchema> targets = new ArrayList<>();
    List<Integer> given = new ArrayList<>();
    List<Expression> values = new ArrayList<>();
    for (int position = 0; position < origins.size(); position++) {
      ColumnSchema column = column(position);
      ColumnSchema old = originOf(position);
      targets.add(old != null && old.autoIncrement() ? column.withoutAutoIncrement() : column);
      if (old == null ? lacksValue(column) : !column.isGenerated()) {
        given.add(position);
        values.add(
            old == null
                ? new Expression.Literal(initialValue(column), column.type())
                : copiedValue(position));
      }
    }
    return new TableChange.Copy(
        altered
            .withColumns(targets, altered.shardKey(), altered.sortKey(), altered.indexes())
            .withConstraints(Constraints.NONE.withChecks(altered.constraints().checks())),
        context.finish(new Plan.Project(allRows(), values)),
        given);
  }

  /** Local time cannot tell apart the two hours around a change of clocks, but text can. */
  private Expression copiedValue(int position) {
    Expression value = oldValue(position);
    return value.type().kind() == TypeKind.TIMESTAMP
            && column(position).type().kind() == TypeKind.TIMESTAMP
            && !context.zone().getRules().isFixedOffset()
        ? context.call("concat", List.of(value, Literals.of("+00:00")))
        : Relation.inLocalTime(context, value);
  }

  /** {@code restarts} after {@code AUTO_INCREMENT = n}. */
  TableChange.@Nullable Counter counter(boolean restarts, boolean copies) {
    int position = positions().filter(each -> column(each).autoIncrement()).findAny().orElse(-1);
    ColumnSchema old = position < 0 ? null : originOf(position);
    if (old == null || !old.autoIncrement()) {
      return null;
    }
    if (restarts) {
      Plan values = new Plan.Project(allRows(), List.of(oldValue(position)));
      return new TableChange.Counter(
          context.finish(new Plan.TopN(values, List.of(new SortColumn(0, true)), 1)));
    }
    return copies || !old.type().equals(column(position).type())
        ? new TableChange.Counter(null)
        : null;
  }

  private static boolean lacksValue(ColumnSchema column) {
    return !column.nullable()
        && !column.autoIncrement()
        && column.defaultValue() instanceof ColumnDefault.None;
  }

  /** What an added column holds in the rows that are there. */
  private Value initialValue(ColumnSchema column) {
    SqlType type = column.type();
    return switch (column.defaultValue()) {
      case ColumnDefault.Constant(Value value) -> value;
      case ColumnDefault.CurrentTimestamp _ -> now(type);
      case ColumnDefault _ when column.nullable() -> Value.NULL;
      case ColumnDefault _ when type.kind() == TypeKind.ENUM ->
          Value.of(type.members().names().getFirst());
      // A date has no such value, so its table must be empty.
      default -> Objects.requireNonNullElse(Assignment.implicitValue(type), Value.of(0));
    };
  }

  private Value now(SqlType type) {
    Instant now = context.session().now();
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, now);
    if (type.kind() == TypeKind.DATETIME) {
      micros +=
          TimeUnit.SECONDS.toMicros(context.zone().getRules().getOffset(now).getTotalSeconds());
    }
    return Value.of(micros - micros % Decimals.powerOfTen(SqlType.MAX_TIME_SCALE - type.scale()));
  }

  private Plan allRows() {
    return new Plan.Scan(
        table, IntStream.range(0, table.columns().size()).boxed().toList(), List.of());
  }

  private Query firstRow(Plan rows) {
    return context.finish(new Plan.Limit(new Plan.Project(rows, List.of(Literals.of(1))), 0, 1));
  }

  private Expression oldValue(int position) {
    int origin = origins.get(position);
    return new Expression.ColumnRef(origin, table.columns().get(origin).type());
  }

  private IntStream positions() {
    return IntStream.range(0, origins.size());
  }

  private ColumnSchema column(int position) {
    return altered.columns().get(position);
  }

  private @Nullable ColumnSchema originOf(int position) {
    int origin = origins.get(position);
    return origin == ColumnChanges.ADDED ? null : table.columns().get(origin);
  }

  private List<Integer> originsOf(List<Integer> columns) {
    return columns.stream().map(origins::get).toList();
  }
}
