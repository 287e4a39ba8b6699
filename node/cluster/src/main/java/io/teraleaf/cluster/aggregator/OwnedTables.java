package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Claim;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableOwner;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.statement.Statement.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Makes and drops the tables that belong to this life of the aggregator, which users cannot name.
 */
public final class OwnedTables {
  private static final System.Logger LOG = System.getLogger(OwnedTables.class.getName());

  private final Directory directory;
  private final Consumer<Function<Catalog, List<CatalogChange>>> changes;
  private final AtomicLong serials = new AtomicLong();

  /** Those that could not be dropped, as for want of a leader. */
  private final Queue<List<TableName>> leftovers = new ConcurrentLinkedQueue<>();

  OwnedTables(Directory directory, Consumer<Function<Catalog, List<CatalogChange>>> changes) {
    this.directory = directory;
    this.changes = changes;
    directory.onChange(() -> {
      for (int left = leftovers.size(); left > 0; left--) {
        Optional.ofNullable(leftovers.poll())
            .ifPresent(names -> Thread.startVirtualThread(() -> discard(names)));
      }
    });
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
    try {
      changes.accept(catalog -> {
        List<TableName> left =
            names.stream()
                .filter(name -> catalog.table(name.database(), name.name()).isPresent())
                .toList();
        return left.isEmpty() ? List.of() : List.of(new CatalogChange.DropTables(left));
      });
    } catch (SqlException e) {
      LOG.log(System.Logger.Level.WARNING, "Temporary tables are dropped later: " + e.getMessage());
      leftovers.add(names);
    }
  }
}
