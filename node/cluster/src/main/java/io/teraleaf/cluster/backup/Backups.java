package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.backup.export.Exports;
import io.teraleaf.cluster.backup.format.Manifest;
import io.teraleaf.cluster.backup.store.FileStore;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.query.QueryContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements on backups, as an aggregator runs them. Any thread may call any method. */
public final class Backups {
  /** A backup, or else why its manifest cannot be read. */
  public record Listed(String id, @Nullable BackupSummary backup, @Nullable String problem) {}

  /**
   * What to restore, and as which database.
   *
   * @param id without one, the database's newest backup
   */
  public record RestoreOrder(
      String database,
      Optional<String> id,
      String target,
      OptionalInt partitions,
      Function<Catalog, Redundancy> redundancy) {}

  private static final int MAX_COMMENT_LENGTH = 1024;

  private final Aggregator aggregator;
  private final Exports exports;
  private final BackupSettings settings;
  private final FileStore.Folders folders;
  private final HiddenDatabases claims;

  public Backups(
      Aggregator aggregator, Exports exports, BackupSettings settings, FileStore.Folders folders) {
    this.aggregator = aggregator;
    this.exports = exports;
    this.settings = settings;
    this.folders = folders;
    claims = new HiddenDatabases(aggregator.directory());
  }

  public BackupResult backUp(
      String database, String location, String comment, QueryContext context) {
    if (comment.codePointCount(0, comment.length()) > MAX_COMMENT_LENGTH) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS,
          "The backup's comment is longer than " + MAX_COMMENT_LENGTH + " characters");
    }
    aggregator.catalog().requireDatabase(database);
    try (Repository repository = open(location, context)) {
      return new Backup(
              repository,
              () -> new DatabaseSnapshot(aggregator, exports, database, context),
              context)
          .run(comment);
    }
  }

  public BackupSummary restore(RestoreOrder order, String location, QueryContext context) {
    aggregator.catalog().requireNoDatabase(order.target());
    try (Repository repository = open(location, context);
        MemoryBudget memory = context.memoryFor("a backup's manifest")) {
      Manifest manifest = repository.find(order.database(), order.id(), memory);
      context.checkCancelled();
      Database hidden =
          aggregator.createHidden(
              order.target(), order.partitions(), order.redundancy(), manifest.collation());
      new Restore(aggregator, repository, hidden, context).run(manifest, claims);
      return BackupSummary.of(manifest);
    }
  }

  /** Oldest first. */
  public List<Listed> list(String location, QueryContext context) {
    List<Listed> found = new ArrayList<>();
    try (Repository repository = open(location, context);
        MemoryBudget memory = context.memoryFor("a backup's manifest")) {
      repository
          .listManifests()
          .forEach((id, bytes) -> {
            context.checkCancelled();
            try {
              repository
                  .readManifest(id, bytes, memory)
                  .ifPresent(
                      manifest -> found.add(new Listed(id, BackupSummary.of(manifest), null)));
            } catch (SqlException e) {
              if (e.code() != ErrorCode.CORRUPT_FILE) {
                throw e;
              }
              found.add(new Listed(id, null, e.getMessage()));
            }
          });
    }
    return found;
  }

  /** Deletes a backup and then every file that no other uses, and gives the bytes of those. */
  public long drop(String id, boolean ifExists, String location, QueryContext context) {
    try (Repository repository = open(location, context)) {
      if (repository.listManifests().containsKey(id)) {
        Marker.noteLitter(repository.store());
        repository.store().delete(Manifest.nameOf(id));
      } else {
        SqlException missing = repository.lacks("'" + id + "'");
        if (!ifExists) {
          throw missing;
        }
        context.warnings().note(missing.code(), missing.getMessage());
      }
      return Sweep.run(repository, context);
    }
  }

  private Repository open(String location, QueryContext context) {
    return new Repository(
        location, Locations.open(location, settings, folders, context::isCancelled));
  }
}
