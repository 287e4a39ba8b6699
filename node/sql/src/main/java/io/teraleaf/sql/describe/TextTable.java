package io.teraleaf.sql.describe;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.CommonTypes;
import java.util.List;
import java.util.stream.Stream;

/** Rows of text under headings. A cell may be NULL, and a column may hold integers. */
public record TextTable(List<String> headings, List<List<Value>> rows) {
  public static TextTable of(List<String> headings, Stream<List<String>> rows) {
    return new TextTable(headings, rows.map(row -> row.stream().map(Value::of).toList()).toList());
  }

  /** A type that holds every cell of a column. */
  public SqlType type(int column) {
    if (rows.stream().anyMatch(row -> row.get(column) instanceof Value.OfLong)) {
      return SqlType.BIGINT;
    }
    int longest =
        rows.stream()
            .mapToInt(
                row -> row.get(column) instanceof Value.OfBytes(byte[] text) ? text.length : 0)
            .max()
            .orElse(0);
    return CommonTypes.string(Math.max(longest, TableSchema.MAX_NAME_LENGTH), Collation.DEFAULT);
  }
}
