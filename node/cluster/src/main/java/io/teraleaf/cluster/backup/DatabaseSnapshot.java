package io.teraleaf.cluster.backup;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.backup.export.Export;
import io.teraleaf.cluster.backup.export.ExportRequest;
import io.teraleaf.cluster.backup.export.Exports;
import io.teraleaf.cluster.backup.format.Manifest;
import io.teraleaf.cluster.backup.format.Part;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.sequence.Sequences;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Routes;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.execution.query.QueryContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The definitions of a database, and an open export of each partition, all at one timestamp. */
final class DatabaseSnapshot implements AutoCloseable {
  /** A failure that a new snapshot is likely to escape. */
  static final class Lost extends RuntimeException {
    final SqlException reason;

    Lost(SqlException reason) {
      super(reason);
      this.reason = reason;
    }
  }

  private static final Duration REPAIR_WAIT = Duration.ofSeconds(15);
  private static final Duration POLL = Duration.ofMillis(100);

  private record Source(long epoch, Export export) {}

  private final Aggregator aggregator;
  private final QueryContext context;
  private final Database database;
  private final Map<Integer, Source> sources = new ConcurrentHashMap<>();
  private final long timestamp;
  private final List<TableSchema> tables;

  /** The timestamp is in use only during this call, so the leaves keep nothing else for it. */
  DatabaseSnapshot(Aggregator aggregator, Exports exports, String name, QueryContext context) {
    this.aggregator = aggregator;
    this.context = context;
    aggregator.awaitLease();
    database = aggregator.catalog().requireDatabase(name);
    try (Transaction reader = aggregator.begin(Isolation.REPEATABLE_READ, true)) {
      timestamp = reader.readTimestamp();
      // Else the rows might lack a new table, or break a key that has been dropped.
      if (!database
          .sharedTables()
          .equals(aggregator.catalog().requireDatabase(name).sharedTables())) {
        throw Exports.tablesChanged();
      }
      // Before the leaves check that the tables still exist, as a dropped one loses its counter.
      tables = database.sharedTables().stream().map(this::asBackedUp).toList();
      Parallel.forEach(Lists.positions(partitionCount()), index -> open(exports, index));
    } catch (RuntimeException e) {
      close();
      throw e instanceof SqlException error && isRace(error) ? new Lost(error) : e;
    }
  }

  private static boolean isRace(SqlException error) {
    return switch (error.code()) {
      case TABLE_CHANGED, NO_SUCH_TABLE, SNAPSHOT_TOO_OLD -> true;
      default -> false;
    };
  }

  private void open(Exports exports, int index) {
    PartitionId partition = new PartitionId(database.id(), index);
    List<Long> tableIds =
        database.sharedTables().stream()
            .filter(table -> index == 0 || !table.options().reference())
            .map(TableSchema::id)
            .toList();
    Routes routes = aggregator.coordinator().routes();
    sources.put(
        index,
        routes.onPrimary(
            partition,
            context::isCancelled,
            (member, primary) -> {
              var request = new ExportRequest(partition, primary.epoch(), timestamp, tableIds);
              return new Source(
                  primary.epoch(), exports.open(member.entry().id(), request, context));
            }));
  }

  /** Without the indexes that are being made or dropped, which the rows need not obey. */
  private TableSchema asBackedUp(TableSchema table) {
    TableSchema kept =
        table.withIndexes(
            table.indexes().stream()
                .filter(index -> index.state() == IndexSchema.State.READY)
                .toList());
    if (Sequences.columnOf(table) < 0) {
      return kept;
    }
    long last = aggregator.sequences().of(table).last();
    // The counter is unsigned, and stays at its end.
    return kept.withOptions(kept.options().withFirstAutoIncrement(last == -1 ? last : last + 1));
  }

  int partitionCount() {
    return database.partitionCount();
  }

  /**
   * Throws {@link Lost} if the partition's leaf is gone, or another copy replaces a damaged one.
   */
  void read(int partition, Consumer<Export> reader) {
    Source source = requireNonNull(sources.get(partition));
    try {
      reader.accept(source.export());
    } catch (SqlException e) {
      boolean gone = e.code() == ErrorCode.NODE_UNAVAILABLE || e.code() == ErrorCode.SHUTTING_DOWN;
      throw gone || escapesDamage(e, partition, source.epoch()) ? new Lost(e) : e;
    }
  }

  private boolean escapesDamage(SqlException error, int partition, long epoch) {
    long start = System.nanoTime();
    while (error.code() == ErrorCode.CORRUPT_FILE
        && System.nanoTime() - start < REPAIR_WAIT.toNanos()) {
      Placement now =
          aggregator.catalog().placementOf(new PartitionId(database.id(), partition)).orElse(null);
      if (now == null || now.epoch() != epoch || now.inSync().size() < 2) {
        return now != null && now.epoch() != epoch;
      }
      Crew.pause(POLL, context);
    }
    return false;
  }

  Manifest describe(Map<Long, List<Part>> partsByTable, String comment) {
    long micros = HybridClock.microsBetween(0, timestamp);
    return new Manifest(
        Manifest.newId(micros),
        micros,
        database.name(),
        comment,
        database.collation(),
        tables.stream()
            .map(table ->
                new Manifest.Table(table, partsByTable.getOrDefault(table.id(), List.of())))
            .toList(),
        database.objects());
  }

  @Override
  public void close() {
    sources.values().forEach(source -> source.export().close());
  }
}
