package io.teraleaf.execution.load;

import io.teraleaf.core.convert.Assignment;
import io.teraleaf.core.convert.RejectedValue;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.error.Warnings;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.expression.Bindings;
import it.unimi.dsi.fastutil.ints.IntList;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Makes the stored columns of the rows that one statement writes. For one thread. */
public final class TableColumns {
  private final TableSchema table;
  private final boolean newRows;
  private final ZoneId zone;
  private final DateOrder dateOrder;
  private final long statementMicros;
  private final boolean strict;
  private final SqlMode mode;
  private final @Nullable Assignment[] assignments;

  /** For new rows, whose AUTO_INCREMENT column is left NULL where it is to get an id. */
  public TableColumns(TableSchema table, Bindings bindings) {
    this(table, bindings, true);
  }

  public static TableColumns forChanges(TableSchema table, Bindings bindings) {
    return new TableColumns(table, bindings, false);
  }

  private TableColumns(TableSchema table, Bindings bindings, boolean newRows) {
    this.table = table;
    this.newRows = newRows;
    zone = Temporals.zone(bindings.timeZone());
    dateOrder = bindings.dateOrder();
    strict = bindings.mode().isStrict();
    mode = bindings.mode();
    statementMicros = bindings.statementMicros();
    assignments = new Assignment[table.columns().size()];
  }

  /**
   * Runs a conversion of the first so many rows, and fails for the earliest bad one. Conversion
   * goes column by column, so the first fault that it meets may not be in the first bad row.
   */
  public static Batch convertInRowOrder(int rows, IntFunction<Batch> convertFirst) {
    try {
      return convertFirst.apply(rows);
    } catch (RejectedValue rejected) {
      RejectedValue earliest = rejected;
      while (earliest.row() > 0) {
        try {
          var _ = convertFirst.apply(earliest.row());
          break;
        } catch (RejectedValue earlier) {
          earliest = earlier;
        }
      }
      throw earliest;
    }
  }

  /** Values for a column, as {@link Assignment} makes them; notes what it shortens or adjusts. */
  public ColumnVector assign(
      int column,
      SqlType from,
      ColumnVector values,
      Warnings notes,
      IntFunction<String> placeOfRow) {
    ColumnSchema schema = table.columns().get(column);
    Assignment assignment = assignments[column];
    if (assignment == null) {
      boolean getsIds = newRows && schema.autoIncrement();
      assignment =
          new Assignment(
              getsIds ? ColumnSchema.of(schema.name(), schema.type()) : schema,
              zone,
              dateOrder,
              statementMicros,
              mode);
      assignments[column] = assignment;
    }
    ColumnVector stored =
        strict
            ? assignment.apply(from, values)
            : assignment.adjust(
                from,
                values,
                fault -> notes.warn(fault.code(), fault.messageAt(placeOfRow.apply(fault.row()))));
    IntList shortened = assignment.shortenedRows();
    if (!shortened.isEmpty()) {
      List<Warnings.Entry> kept =
          shortened
              .intStream()
              .limit(Math.max(0, Warnings.MAX_KEPT - notes.count()))
              .mapToObj(row ->
                  "Data truncated for column '" + schema.name() + "' at " + placeOfRow.apply(row))
              .map(message ->
                  new Warnings.Entry(Warnings.Level.NOTE, ErrorCode.DATA_TRUNCATED, message))
              .toList();
      notes.addAll(kept, shortened.size());
    }
    return stored;
  }

  /** A stored TIMESTAMP as the connection sees it; any other column as it is. */
  ColumnVector asLocal(int column, ColumnVector stored) {
    return table.columns().get(column).type().kind() == TypeKind.TIMESTAMP
        ? Temporals.fromUtc((LongVector) stored, zone)
        : stored;
  }

  /** The statement's time as a column stores it. */
  public Value now(int column) {
    SqlType type = table.columns().get(column).type();
    boolean isInstant = type.kind() == TypeKind.TIMESTAMP;
    long now = isInstant ? statementMicros : Temporals.fromUtc(statementMicros, zone);
    return Value.of(Temporals.truncate(now, type.scale()));
  }

  /**
   * The stored value of a column that a row leaves out; fails if there is none. It is NULL where
   * {@link DerivedColumns} has the last word.
   */
  public Value defaultValue(int column) {
    ColumnSchema schema = table.columns().get(column);
    SqlType type = schema.type();
    return switch (schema.defaultValue()) {
      case ColumnDefault.Constant(Value value) -> value;
      case ColumnDefault.OfRow _ -> Value.NULL;
      case ColumnDefault.CurrentTimestamp _ -> now(column);
      case ColumnDefault.None _ when schema.nullable() || schema.autoIncrement() -> Value.NULL;
      case ColumnDefault.None _ when type.kind() == TypeKind.ENUM ->
          Value.of(type.members().names().getFirst());
      case ColumnDefault.None _ -> {
        if (strict) {
          throw new SqlException(ErrorCode.NO_DEFAULT, lacksDefault(schema));
        }
        yield Assignment.implicitValue(type);
      }
    };
  }

  /** Fails, or outside strict mode warns, if a column that a row leaves out has no default. */
  public void checkDefault(int column, Warnings warnings) {
    ColumnSchema schema = table.columns().get(column);
    if (!defaultValue(column).isNull()
        && schema.defaultValue() instanceof ColumnDefault.None
        && schema.type().kind() != TypeKind.ENUM) {
      warnings.warn(ErrorCode.NO_DEFAULT, lacksDefault(schema));
    }
  }

  private static String lacksDefault(ColumnSchema column) {
    return "Field '" + column.name() + "' doesn't have a default value";
  }

  /** As {@link #checkDefault}, for every column but the given ones. */
  public void checkDefaults(Collection<Integer> given, Warnings warnings) {
    Set<Integer> known = new HashSet<>(given);
    for (int column = 0; column < assignments.length; column++) {
      if (!known.contains(column)) {
        checkDefault(column, warnings);
      }
    }
  }

  /** Rows of the table: the given columns, by their index, and defaults for the others. */
  public Batch complete(Map<Integer, ColumnVector> given, int rows) {
    List<ColumnVector> columns = new ArrayList<>(assignments.length);
    for (int column = 0; column < assignments.length; column++) {
      ColumnVector values = given.get(column);
      Layout layout = table.columns().get(column).type().layout();
      columns.add(
          values != null ? values : ColumnVector.repeat(layout, defaultValue(column), rows));
    }
    return new Batch(columns, rows);
  }
}
