package io.teraleaf.cluster.catalog;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;

/** What catalog changes make of one table. */
final class TableEdits {
  private TableEdits() {}

  /** The table with fresh ids from {@code firstId} on, and with only its finished indexes. */
  static TableSchema emptied(TableSchema table, long firstId) {
    requireRoom(table.indexes().size());
    List<IndexSchema> indexes = new ArrayList<>();
    for (IndexSchema index : table.indexes()) {
      if (index.state() == IndexSchema.State.READY || index.state() == IndexSchema.State.DROPPING) {
        indexes.add(
            index
                .withId(firstId + 1 + indexes.size())
                .withState(IndexSchema.State.READY)
                .withTarget(index.condition(), IndexSchema.Builder.BACKGROUND));
      }
    }
    return (table.indexes().isEmpty() ? table : table.withIndexes(indexes)).withId(firstId);
  }

  static TableSchema after(CatalogChange.IndexChange change, TableSchema table, long nextId) {
    List<IndexSchema> indexes = new ArrayList<>(table.indexes());
    switch (change) {
      case CatalogChange.AddIndex(_, IndexSchema index) -> {
        requireNew(table, index);
        indexes.add(index.withId(nextId));
      }
      case CatalogChange.SetIndexState(_, long id, IndexSchema.State state) -> {
        IndexSchema index = require(table, id);
        indexes.set(indexes.indexOf(index), index.withState(state));
      }
      case CatalogChange.SetIndexTarget set -> {
        IndexSchema index = require(table, set.indexId());
        indexes.set(indexes.indexOf(index), index.withTarget(set.target(), set.builder()));
      }
      case CatalogChange.DropIndex(_, long id) -> indexes.remove(require(table, id));
    }
    return table.withIndexes(IndexSchema.withoutNeedless(indexes));
  }

  private static void requireNew(TableSchema table, IndexSchema index) {
    if (index.kind() == IndexSchema.Kind.PRIMARY && table.primaryKey().isPresent()) {
      throw new SqlException(ErrorCode.MULTIPLE_PRIMARY_KEYS, "Multiple primary key defined");
    }
    if (table.indexes().stream().anyMatch(other -> other.name().equalsIgnoreCase(index.name()))) {
      throw new SqlException(
          ErrorCode.DUPLICATE_KEY_NAME, "Duplicate key name '" + index.name() + "'");
    }
    requireRoom(table.indexes().size() + 1);
  }

  private static void requireRoom(int indexes) {
    if (indexes > IndexSchema.MAX_PER_TABLE) {
      throw new SqlException(
          ErrorCode.TOO_MANY_KEYS,
          "Too many keys specified; max " + IndexSchema.MAX_PER_TABLE + " keys allowed");
    }
  }

  private static IndexSchema require(TableSchema table, long indexId) {
    return table.index(indexId).orElseThrow(() -> Catalog.changed(table));
  }
}
