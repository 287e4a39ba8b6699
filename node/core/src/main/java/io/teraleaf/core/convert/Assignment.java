package io.teraleaf.core.convert;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.DateOrder;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns values of any type into what a column stores. Times come in as local times; a TIMESTAMP
 * comes out in UTC. For one thread.
 */
public final class Assignment {
  /** The rules of one family of column types. */
  interface Conversion {
    /** Fails at the first bad row; lists the rows that lose digits, a time of day or spaces. */
    ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows);

    /** What is stored outside strict mode for a row that was refused; null if nothing can be. */
    @Nullable Value nearest(SqlType from, ColumnVector values, int row);
  }

  /** Values as a conversion reads them. */
  private record Source(SqlType type, ColumnVector values) {}

  private final ColumnSchema column;
  private final Conversion conversion;
  private final IntList shortenedRows = new IntArrayList();

  /**
   * Prepares to assign to a column.
   *
   * @param statementMicros the present instant, whose date a bare TIME gets
   */
  public Assignment(ColumnSchema column, ZoneId zone, DateOrder dateOrder, long statementMicros) {
    this(column, zone, dateOrder, statementMicros, SqlMode.DEFAULT);
  }

  /** The mode tells which dates outside the calendar text or a number may spell. */
  public Assignment(
      ColumnSchema column, ZoneId zone, DateOrder dateOrder, long statementMicros, SqlMode mode) {
    this.column = column;
    conversion =
        switch (column.type().kind()) {
          case CHAR, VARCHAR, TEXT -> new StringConversion(column);
          case DATE, TIME, DATETIME, TIMESTAMP ->
              new TemporalConversion(column, zone, dateOrder, statementMicros, mode);
          case FLOAT, DOUBLE -> new FloatingConversion(column);
          case ENUM, SET -> new ListedConversion(column);
          case YEAR -> new YearConversion(column);
          case BIT -> new BitConversion(column);
          case JSON -> new JsonConversion(column);
          default -> new ExactConversion(column);
        };
  }

  /** What stands in for a missing value outside strict mode. */
  public static Value implicitValue(SqlType type) {
    return switch (type.kind()) {
      case DATE, DATETIME, TIMESTAMP -> Value.of(Temporals.zero(type.kind()));
      case FLOAT, DOUBLE -> Value.of(0.0);
      case JSON -> Value.of("null");
      case CHAR -> Value.of(new byte[type.hasBinaryText() ? (int) type.length() : 0]);
      case VARCHAR, TEXT, ENUM, SET -> Value.of("");
      default -> Decimals.value(type, BigInteger.ZERO);
    };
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
      throw RejectedValue.ofNull(column, firstNull);
    }
    if (from.kind() == TypeKind.NULL) {
      return ColumnVector.repeat(column.type().layout(), Value.NULL, values.size());
    }
    Source source = source(from, values);
    return conversion.convert(source.type, source.values, shortenedRows);
  }

  /**
   * As {@link #apply}, outside strict mode: a bad row gets the nearest value that the column has.
   *
   * @param faults is told of each such row
   * @throws RejectedValue for the first row that has no such value
   */
  public ColumnVector adjust(SqlType from, ColumnVector values, Consumer<RejectedValue> faults) {
    try {
      return apply(from, values);
    } catch (RejectedValue _) {
      return adjustEach(from, values, faults);
    }
  }

  private ColumnVector adjustEach(
      SqlType from, ColumnVector values, Consumer<RejectedValue> faults) {
    VectorBuilder result = new VectorBuilder(column.type().layout(), values.size());
    IntList shortened = new IntArrayList();
    for (int row = 0; row < values.size(); row++) {
      ColumnVector one = values.slice(row, 1);
      try {
        result.appendAll(apply(from, one));
        if (!shortenedRows.isEmpty()) {
          shortened.add(row);
        }
      } catch (RejectedValue rejected) {
        Source source = source(from, one);
        Value nearest =
            one.isNull(0)
                ? implicitValue(column.type())
                : conversion.nearest(source.type, source.values, 0);
        if (nearest == null) {
          throw rejected.atRow(row);
        }
        result.append(nearest);
        faults.accept(
            rejected.code() == ErrorCode.DATA_TOO_LONG ? cutShort(row) : rejected.atRow(row));
      }
    }
    shortenedRows.clear();
    shortenedRows.addAll(shortened);
    return result.build();
  }

  private RejectedValue cutShort(int row) {
    return column.type().isString()
        ? RejectedValue.of(ErrorCode.DATA_TRUNCATED, "Data truncated", column, row)
        : RejectedValue.outOfRange(column, row);
  }

  private Source source(SqlType from, ColumnVector values) {
    if (from.isListed() && column.type().isNumeric()) {
      return new Source(
          ListedValues.numberType(from), ListedValues.numbers(from, (BytesVector) values));
    }
    return from.isJson() && !column.type().isString()
        ? new Source(JsonScalars.TEXT, JsonScalars.unquoted((BytesVector) values))
        : new Source(from, values);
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
