package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.StoredTables;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.Partition;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Has a primary free what dropped tables and indexes took. Its followers do so from its log. */
final class TableTidying {
  private static final System.Logger LOG = System.getLogger(TableTidying.class.getName());

  private TableTidying() {}

  /** Writes bring their own version of a table, so a failure is left to the next catalog. */
  static void run(Partition partition, Catalog catalog, Database database) {
    Set<Long> wanted = new HashSet<>();
    for (TableSchema table : database.tables().values()) {
      wanted.add(table.id());
      table.indexes().forEach(index -> wanted.add(index.id()));
      Optional.ofNullable(table.evolution().log()).ifPresent(log -> wanted.add(log.id()));
    }
    try {
      for (long table : partition.tableIds()) {
        // A table with a higher id belongs to a catalog that is still on its way.
        if (table < catalog.nextId() && !wanted.contains(table)) {
          partition.dropTable(table);
        }
      }
      database.tables().values().forEach(table -> partition.redefine(StoredTables.of(table)));
    } catch (SqlException e) {
      if (e.code() != ErrorCode.NOT_PRIMARY) {
        LOG.log(Level.WARNING, "What was dropped stays for now: " + e.getMessage());
      }
    }
  }
}
