package io.teraleaf.core.schema;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * A table. Database and table names are matched exactly.
 *
 * @param id names the table's stored rows; never reused, and replaced by TRUNCATE
 * @param shardKey columns whose hash places a row; with none, rows go to any partition
 * @param sortKey the order of rows within a segment; may be empty
 */
public record TableSchema(
    long id,
    String database,
    String name,
    List<ColumnSchema> columns,
    List<Integer> shardKey,
    List<SortColumn> sortKey,
    String comment) {
  public static final int MAX_COLUMNS = 4096;
  public static final int MAX_NAME_LENGTH = 64;

  public List<SqlType> types() {
    return columns.stream().map(ColumnSchema::type).toList();
  }

  public OptionalInt indexOf(String column) {
    return IntStream.range(0, columns.size())
        .filter(index -> columns.get(index).name().equalsIgnoreCase(column))
        .findFirst();
  }

  public RowOrder order() {
    return new RowOrder(types(), sortKey);
  }

  public TableSchema withId(long newId) {
    return new TableSchema(newId, database, name, columns, shardKey, sortKey, comment);
  }
}
