package io.teraleaf.cluster.backup.export;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.catalog.StoredTables;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.peers.Request;
import io.teraleaf.cluster.replication.Copies;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.table.ReadView;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Opens exports on any leaf, and serves those of this node's leaf, if it has one. */
public final class Exports {
  private final UUID self;
  private final Peers peers;
  private final HybridClock clock;
  private final @Nullable Copies copies;

  public Exports(UUID self, Peers peers, HybridClock clock, @Nullable Copies copies) {
    this.self = self;
    this.peers = peers;
    this.clock = clock;
    this.copies = copies;
    if (copies != null) {
      peers.serve(
          Request.EXPORT,
          (_, arguments, channel) -> {
            try (LocalExport export = open(copies, ExportRequest.read(arguments))) {
              RemoteExport.serve(export, channel);
            }
          });
    }
  }

  public Export open(UUID leaf, ExportRequest request, QueryContext context) {
    return leaf.equals(self)
        ? open(requireNonNull(copies), request)
        : RemoteExport.open(peers.dial(leaf).connection(), request, context);
  }

  private LocalExport open(Copies own, ExportRequest request) {
    long databaseId = request.partition().databaseId();
    Partition partition = own.primary(request.partition(), request.epoch());
    clock.observe(request.timestamp());
    LocalExport export = new LocalExport(() -> own.suspect(databaseId));
    try {
      for (TableSchema table : tablesOf(own, request)) {
        TableSchema stored = StoredTables.of(table);
        export.add(stored, partition.snapshot(stored, ReadView.at(request.timestamp()), null));
      }
      // Again, since a table that was dropped meanwhile may look merely empty.
      tablesOf(own, request);
      return export;
    } catch (RuntimeException e) {
      export.close();
      if (e instanceof SqlException error && error.code() == ErrorCode.CORRUPT_FILE) {
        own.suspect(databaseId);
      }
      throw e;
    }
  }

  private static List<TableSchema> tablesOf(Copies own, ExportRequest request) {
    Set<Long> wanted = Set.copyOf(request.tableIds());
    List<TableSchema> tables =
        own
            .catalog()
            .flatMap(catalog -> catalog.database(request.partition().databaseId()))
            .stream()
            .flatMap(database -> database.tables().values().stream())
            .filter(table -> wanted.contains(table.id()))
            .toList();
    if (tables.size() != wanted.size()) {
      throw tablesChanged();
    }
    return tables;
  }

  public static SqlException tablesChanged() {
    return new SqlException(
        ErrorCode.TABLE_CHANGED, "A table's definition changed as the backup began; try again");
  }
}
