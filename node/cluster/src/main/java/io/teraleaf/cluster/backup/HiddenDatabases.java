package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.StoredObjects;
import io.teraleaf.core.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The databases that this aggregator has claimed in order to restore them. */
final class HiddenDatabases {
  private static final System.Logger LOG = System.getLogger(HiddenDatabases.class.getName());

  private final Directory directory;

  /** Those that could not be dropped, as for want of a leader. They would keep their names. */
  private final Queue<Database> leftovers = new ConcurrentLinkedQueue<>();

  HiddenDatabases(Directory directory) {
    this.directory = directory;
    directory.onChange(() -> {
      for (int left = leftovers.size(); left > 0; left--) {
        Optional.ofNullable(leftovers.poll())
            .ifPresent(hidden -> Thread.startVirtualThread(() -> discard(hidden)));
      }
    });
  }

  /** Gives the tables as the catalog has them, by name. */
  Map<String, TableSchema> define(
      Database hidden, List<TableSchema> tables, StoredObjects objects) {
    List<CatalogChange> changes = new ArrayList<>();
    changes.add(new CatalogChange.SetObjects(hidden.name(), objects.withDatabase(hidden.name())));
    tables.forEach(
        table -> changes.add(new CatalogChange.CreateTable(table.withDatabase(hidden.name()))));
    return change(hidden, changes).database(hidden.id()).orElseThrow(() -> voided(hidden)).tables();
  }

  void reveal(Database hidden) {
    change(hidden, List.of(new CatalogChange.SetClaim(hidden.id(), null)));
  }

  private Catalog change(Database hidden, List<CatalogChange> changes) {
    return directory.change(catalog -> {
      if (!isOurs(hidden, catalog)) {
        throw voided(hidden);
      }
      return changes;
    });
  }

  /** Whether the leader has dropped it, as it does when this aggregator goes offline. */
  boolean isGone(Database hidden) {
    return directory.catalog().database(hidden.id()).isEmpty();
  }

  /** Never fails. Does nothing to a database that has been revealed. */
  void discard(Database hidden) {
    try {
      directory.change(catalog ->
          isOurs(hidden, catalog)
              ? List.of(new CatalogChange.DropDatabase(hidden.name()))
              : List.of());
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.WARNING, "A failed restore is dropped later: " + e.getMessage());
      leftovers.add(hidden);
    }
  }

  private boolean isOurs(Database hidden, Catalog catalog) {
    return catalog.holderOf(hidden.id()).filter(directory.claim()::equals).isPresent();
  }

  static SqlException voided(Database hidden) {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE,
        "The restore of '%s' was given up while this aggregator was out of touch"
            .formatted(hidden.name()));
  }
}
