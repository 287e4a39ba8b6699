package io.teraleaf.sql.values;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.statement.Cells;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sorts the cells of one column of a VALUES list, given in row order, into groups of one type. */
public final class CellsBuilder {
  private static final SqlType TEXT =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.DEFAULT);
  private static final SqlType[] DECIMALS_BY_SCALE =
      IntStream.rangeClosed(0, SqlType.MAX_LONG_DIGITS)
          .mapToObj(scale -> SqlType.decimal(SqlType.MAX_LONG_DIGITS, scale))
          .toArray(SqlType[]::new);

  private record Group(SqlType type, IntStream.Builder rows, VectorBuilder values) {}

  private final Map<SqlType, Group> groups = new LinkedHashMap<>();
  private final IntStream.Builder defaultRows = IntStream.builder();
  private final List<Cells> computed = new ArrayList<>();
  private @Nullable Group latest;

  public void addDefault(int row) {
    defaultRows.add(row);
  }

  /** A literal, or any other expression that reads no column. */
  public void add(int row, Expression cell) {
    if (!(cell instanceof Literal(Value value, SqlType type))) {
      computed.add(new Cells.Computed(row, cell));
    } else if (value.isNull()) {
      addNull(row);
    } else {
      join(row, groupType(type)).append(value);
    }
  }

  void addNull(int row) {
    join(row, latest == null ? SqlType.NULL : latest.type).appendNull();
  }

  void addInteger(int row, long value) {
    join(row, SqlType.BIGINT).appendLong(value);
  }

  void addDecimal(int row, long unscaled, int scale) {
    join(row, DECIMALS_BY_SCALE[scale]).appendLong(unscaled);
  }

  void addText(int row, ByteWriter text) {
    join(row, TEXT).appendBytes(text.array(), 0, text.size());
  }

  private static SqlType groupType(SqlType type) {
    if (type.isString()) {
      return TEXT.withCollation(type.collation());
    }
    if (type.kind() != TypeKind.DECIMAL) {
      return type;
    }
    return type.layout() == Layout.LONG
        ? DECIMALS_BY_SCALE[type.scale()]
        : SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, type.scale());
  }

  private VectorBuilder join(int row, SqlType type) {
    if (latest == null || !latest.type.equals(type)) {
      latest =
          groups.computeIfAbsent(
              type, key -> new Group(key, IntStream.builder(), new VectorBuilder(key.layout(), 1)));
    }
    latest.rows.add(row);
    return latest.values;
  }

  public List<Cells> build() {
    List<Cells> cells = new ArrayList<>();
    for (Group group : groups.values()) {
      cells.add(new Cells.Literals(group.rows.build().toArray(), group.type, group.values.build()));
    }
    int[] defaults = defaultRows.build().toArray();
    if (defaults.length > 0) {
      cells.add(new Cells.Defaults(defaults));
    }
    cells.addAll(computed);
    return List.copyOf(cells);
  }

  public static SqlException wrongValueCount(int row) {
    return new SqlException(
        ErrorCode.WRONG_VALUE_COUNT, "Column count doesn't match value count at row " + (row + 1));
  }
}
