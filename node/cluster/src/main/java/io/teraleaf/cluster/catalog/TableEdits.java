package io.teraleaf.cluster.catalog;

import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ChangeLog;
import io.teraleaf.core.schema.Constraints;
import io.teraleaf.core.schema.Evolution;
import io.teraleaf.core.schema.ForeignKey;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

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
    return (table.indexes().isEmpty() ? table : table.withIndexes(indexes))
        .withId(firstId)
        .withOptions(table.options().withIrregularDates(false))
        .withConstraints(table.constraints().withoutValidating())
        .withEvolution(Evolution.NONE);
  }

  /**
   * What follows the newest version of a table. It stays frozen, so that no row of the new kind is
   * written before every aggregator knows of it.
   *
   * @param stored the newest version of the table or of its copy, whichever has the rows from now
   *     on
   */
  static TableSchema replaced(
      CatalogChange.Replacement change, TableSchema stored, LongSupplier ids) {
    TableSchema altered = change.altered();
    TableSchema copy = change.copy();
    List<IndexSchema> indexes = new ArrayList<>();
    for (IndexSchema index : altered.indexes()) {
      if (copy != null) {
        indexes.add(copy.indexes().get(indexes.size()));
      } else {
        indexes.add(index.id() == 0 ? index.withId(ids.getAsLong()) : index);
      }
    }
    // The rows that are there get the default of a new column without being written.
    boolean irregular =
        stored.options().hasIrregularDates() || IrregularDates.areDefaultIn(altered);
    Evolution evolution = altered.evolution().withFrozen(true);
    return altered
        .withId(stored.id())
        .withOptions(altered.options().withIrregularDates(irregular))
        .withVersion(stored.version())
        .withIndexes(indexes)
        .withEvolution(change.newCounter() ? evolution.withCounter(ids.getAsLong()) : evolution);
  }

  /** A table that nobody is altering any more. */
  static TableSchema thawed(TableSchema table) {
    Constraints kept = table.constraints().withoutValidating();
    return table.evolution().frozen() || !kept.equals(table.constraints())
        ? table.withConstraints(kept).withEvolution(table.evolution().withFrozen(false))
        : table;
  }

  static TableSchema after(CatalogChange.IndexChange change, TableSchema table, long nextId) {
    if (change.table().revision() != table.revision()) {
      throw Catalog.changed(table);
    }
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
      case CatalogChange.SetFrozen(_, boolean frozen) -> {
        return table.withIndexes(indexes).withEvolution(table.evolution().withFrozen(frozen));
      }
      case CatalogChange.AdmitIrregularDates _ -> {
        return table.withIndexes(indexes).withOptions(table.options().withIrregularDates(true));
      }
      case CatalogChange.AnnounceKeys(_, List<ForeignKey> keys) -> {
        List<ForeignKey> all = new ArrayList<>(table.constraints().readyForeignKeys());
        all.addAll(keys);
        return table.withIndexes(indexes).withConstraints(table.constraints().withForeignKeys(all));
      }
      case CatalogChange.SetLog set -> {
        ChangeLog log = set.log();
        ChangeLog named =
            log != null && log.id() == 0 ? new ChangeLog(nextId, log.columns(), log.kept()) : log;
        return table.withIndexes(indexes).withEvolution(table.evolution().withLog(named));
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
