package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.schema.TableSchema;

/** The moment at which a transaction reads, and the tables as they were when it was taken. */
record Snapshot(long timestamp, Catalog catalog) {
  /**
   * A table that was truncated or rewritten since the snapshot would wrongly seem empty, and one
   * that was altered before it may have values that an earlier definition rules out. So may one
   * that has got its first irregular date, unless only its owner writes it.
   */
  void requireReadable(TableSchema table) {
    TableSchema seen = catalog.table(table.database(), table.catalogName()).orElse(table);
    if (!seen.stores(table.id())
        || (seen.id() == table.id() && seen.revision() > table.revision())
        || (seen.id() == table.id()
            && seen.options().hasIrregularDates()
            && !table.options().hasIrregularDates()
            && !table.isTemporary())
        || timestamp < table.evolution().readableFrom()) {
      throw Catalog.changed(table);
    }
  }
}
