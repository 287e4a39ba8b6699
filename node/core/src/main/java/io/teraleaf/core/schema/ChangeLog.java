package io.teraleaf.core.schema;

import java.util.List;

/**
 * A hidden table in which writers note the rows that they add or delete, while an ALTER TABLE
 * copies those. A note holds some of the row's columns, and stands for all rows that equal it.
 *
 * @param id given by the catalog from the same numbers as table ids; 0 until then
 * @param kept false once it only waits for its last writers to end
 */
public record ChangeLog(long id, List<Integer> columns, boolean kept) {
  /** If it can, it puts a note in its row's partition, which then commits both alone. */
  public TableSchema tableFor(TableSchema owner) {
    return new TableSchema(
        id,
        owner.database(),
        owner.name(),
        columns.stream()
            .map(owner.columns()::get)
            .map(column -> ColumnSchema.of(column.name(), column.type()))
            .toList(),
        columns.containsAll(owner.shardKey())
            ? owner.shardKey().stream().map(columns::indexOf).toList()
            : List.of(),
        List.of(),
        "");
  }
}
