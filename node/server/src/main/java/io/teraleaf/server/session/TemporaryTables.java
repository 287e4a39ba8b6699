package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The tables that one connection alone sees. They are in the catalog, under names that no statement
 * can spell, and the leader drops them if this aggregator goes offline.
 */
final class TemporaryTables {
  static final int MAX_TABLES = 1024;

  private final Aggregator aggregator;

  /** The catalog's name for each. */
  private final Map<TableName, String> names = new HashMap<>();

  /** Dropped, but still in the catalog, since the open transaction may have written to them. */
  private final List<TableName> retired = new ArrayList<>();

  TemporaryTables(Aggregator aggregator) {
    this.aggregator = aggregator;
  }

  boolean isEmpty() {
    return names.isEmpty();
  }

  /** Fails for a lost table, if its name would otherwise come to mean a table that others see. */
  Optional<TableSchema> find(String database, String name) {
    String catalogName = names.isEmpty() ? null : names.get(new TableName(database, name));
    if (catalogName == null) {
      return Optional.empty();
    }
    Catalog catalog = aggregator.catalog();
    Optional<TableSchema> table = catalog.table(database, catalogName);
    if (table.isEmpty() && catalog.hasName(database, name)) {
      throw new SqlException(
          ErrorCode.NO_SUCH_TABLE,
          "Temporary table '%s.%s' was lost; drop it to use the table that it hides"
              .formatted(database, name));
    }
    return table;
  }

  /** Frees the name of a table that went with its database, or while this node was offline. */
  boolean forgetIfLost(String database, String name) {
    TableName key = new TableName(database, name);
    String catalogName = names.get(key);
    return catalogName != null
        && aggregator.catalog().table(database, catalogName).isEmpty()
        && names.remove(key, catalogName);
  }

  void requireRoom() {
    for (TableName name : List.copyOf(names.keySet())) {
      if (!aggregator.catalog().hasName(name.database(), name.name())) {
        forgetIfLost(name.database(), name.name());
      }
    }
    if (names.size() + retired.size() >= MAX_TABLES) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT, "A connection may have " + MAX_TABLES + " temporary tables");
    }
  }

  void add(TableSchema table) {
    names.put(new TableName(table.database(), table.name()), table.catalogName());
  }

  /** For a table that has another name now. */
  void forget(TableSchema table) {
    names.remove(new TableName(table.database(), table.name()), table.catalogName());
  }

  /** Frees its name at once, and its room at the next {@link #purge}. */
  void retire(TableSchema table) {
    forget(table);
    retired.add(new TableName(table.database(), table.catalogName()));
  }

  /** Only between transactions. */
  void purge() {
    if (!retired.isEmpty()) {
      aggregator.ownedTables().discard(List.copyOf(retired));
      retired.clear();
    }
  }

  void dropAll() {
    names.forEach((name, catalogName) -> retired.add(new TableName(name.database(), catalogName)));
    names.clear();
    purge();
  }
}
