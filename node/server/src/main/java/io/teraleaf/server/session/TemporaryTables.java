package io.teraleaf.server.session;

import io.teraleaf.cluster.aggregator.Aggregator;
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

  Optional<TableSchema> find(String database, String name) {
    String catalogName = names.isEmpty() ? null : names.get(new TableName(database, name));
    return catalogName == null
        ? Optional.empty()
        : aggregator.catalog().table(database, catalogName);
  }

  void requireRoom() {
    names
        .keySet()
        .retainAll(
            names.keySet().stream()
                .filter(name -> find(name.database(), name.name()).isPresent())
                .toList());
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
