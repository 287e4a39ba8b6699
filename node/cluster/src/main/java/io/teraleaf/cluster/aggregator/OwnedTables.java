package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Claim;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.schema.TableOwner;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes and drops the tables that belong to this life of the aggregator, which users cannot name.
 */
public final class OwnedTables {

  private final Directory directory;
  private final Consumer<Function<Catalog, List<CatalogChange>>> changes;
  private final AtomicLong serials = new AtomicLong();

  private final Errands errands;

  OwnedTables(Directory directory, Consumer<Function<Catalog, List<CatalogChange>>> changes) {
    this.directory = directory;
    this.changes = changes;
    errands = new Errands(directory);
  }

  /** Gives the table as the catalog has it. */
  public TableSchema create(TableSchema definition) {
    Claim claim = directory.claim();
    TableSchema owned =
        definition.withOptions(
            definition
                .options()
                .withOwner(new TableOwner(claim.node(), claim.life(), serials.incrementAndGet())));
    changes.accept(_ -> List.of(new CatalogChange.CreateTable(owned)));
    return directory
        .catalog()
        .table(owned.database(), owned.catalogName())
        .orElseThrow(() -> Catalog.noSuchTable(owned.database(), owned.name()));
  }

  /** Makes it an ordinary table. */
  public void share(TableSchema table) {
    changes.accept(_ -> List.of(new CatalogChange.ShareTable(table)));
  }

  /**
   * Drops tables by their names in the catalog, now or as soon as that can be done. Never fails.
   */
  public void discard(List<TableName> names) {
    errands.run(() ->
        changes.accept(catalog -> {
          List<TableName> left =
              names.stream()
                  .filter(name -> catalog.table(name.database(), name.name()).isPresent())
                  .toList();
          return left.isEmpty() ? List.of() : List.of(new CatalogChange.DropTables(left));
        }));
  }
}
