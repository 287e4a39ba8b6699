package io.teraleaf.core.convert;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.time.ZoneId;
import java.util.List;

/**
 * Turns values of any type into what a column stores, by the rules of strict mode. Times come in as
 * local times; a TIMESTAMP comes out in UTC. For one thread.
 */
public final class Assignment {
  /** The rules of one family of column types. */
  interface Conversion {
    /** Fails at the first bad row; lists the rows that lose digits, a time of day or spaces. */
    ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows);
  }

  private final ColumnSchema column;
  private final Conversion conversion;
  private final IntList shortenedRows = new IntArrayList();

  /**
   * Prepares to assign to a column.
   *
   * @param statementMicros the present instant, whose date a bare TIME gets
   */
  public Assignment(ColumnSchema column, ZoneId zone, DateOrder dateOrder, long statementMicros) {
    this.column = column;
    SqlType type = column.type();
    if (type.isString()) {
      conversion = new StringConversion(column);
    } else if (type.isTemporal()) {
      conversion = new TemporalConversion(column, zone, dateOrder, statementMicros);
    } else {
      conversion = type.isFloating() ? new FloatingConversion(column) : new ExactConversion(column);
    }
  }

  /**
   * The values as the column stores them; strings may be views of the argument's bytes.
   *
   * @throws RejectedValue for the first row that the column cannot take
   */
  public ColumnVector apply(SqlType from, ColumnVector values) {
    shortenedRows.clear();
    int firstNull = column.nullable() ? -1 : firstNull(values);
    if (firstNull >= 0) {
      // An earlier row's fault comes first.
      apply(from, values.slice(0, firstNull));
      throw new RejectedValue(
          ErrorCode.NULL_NOT_ALLOWED,
          "Column '" + column.name() + "' cannot be null",
          column.name(),
          firstNull);
    }
    return from.kind() == TypeKind.NULL
        ? ColumnVector.repeat(column.type().layout(), Value.NULL, values.size())
        : conversion.convert(from, values, shortenedRows);
  }

  /** One value as the column stores it, or the error for row 1. */
  public Value apply(SqlType from, Value value) {
    try {
      return apply(from, ColumnVector.of(from.layout(), List.of(value))).get(0);
    } catch (RejectedValue rejected) {
      throw rejected.toSqlException(1);
    }
  }

  /** The rows of the last call for which MySQL notes "Data truncated" and goes on. */
  public IntList shortenedRows() {
    return shortenedRows;
  }

  private static int firstNull(ColumnVector values) {
    boolean[] nulls = values.nulls();
    for (int row = 0; nulls != null && row < values.size(); row++) {
      if (nulls[row]) {
        return row;
      }
    }
    return -1;
  }
}
