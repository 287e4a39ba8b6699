package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.Manifest;
import io.teraleaf.execution.query.QueryContext;
import java.time.Duration;
import java.util.Set;
import java.util.function.Supplier;

/**
 * One run of BACKUP. If a leaf is lost, it starts over at a new snapshot, for which it finds most
 * files stored already: the copies of a partition have the same segments.
 */
final class Backup {
  /** Enough to outlast a restart of each leaf of a large cluster. */
  private static final int MAX_SNAPSHOTS = 32;

  private static final Duration PAUSE = Duration.ofMillis(200);

  private final Repository repository;
  private final Supplier<DatabaseSnapshot> snapshots;
  private final QueryContext context;
  private boolean littered;

  Backup(Repository repository, Supplier<DatabaseSnapshot> snapshots, QueryContext context) {
    this.repository = repository;
    this.snapshots = snapshots;
    this.context = context;
  }

  BackupResult run(String comment) {
    BackupResult result;
    try (Marker marker = new Marker(repository.store(), Marker.Kind.BACKUP)) {
      while (marker.others().live().contains(Marker.Kind.SWEEP)) {
        Crew.pause(PAUSE, context);
      }
      try (BackupWriter writer = new BackupWriter(repository.store(), context)) {
        result = finish(copy(writer, comment), writer.written(), marker);
      } catch (RuntimeException e) {
        Marker.noteLitter(repository.store());
        throw e;
      }
    }
    if (littered) {
      Sweep.run(repository, context);
    }
    return result;
  }

  private Manifest copy(BackupWriter writer, String comment) {
    for (int attempt = 1; ; attempt++) {
      try (DatabaseSnapshot snapshot = snapshots.get()) {
        return snapshot.describe(writer.copy(snapshot), comment);
      } catch (DatabaseSnapshot.Lost lost) {
        if (attempt == MAX_SNAPSHOTS) {
          throw lost.reason;
        }
        Crew.pause(PAUSE, context);
      }
    }
  }

  private BackupResult finish(Manifest manifest, Set<Content> written, Marker marker) {
    if (manifest.files().filter(written::contains).count() < written.size()) {
      Marker.noteLitter(repository.store());
    }
    littered = !marker.others().expired().isEmpty();
    marker.requireHeld();
    context.checkCancelled();
    repository.writeManifest(manifest);
    return new BackupResult(
        BackupSummary.of(manifest),
        written.stream().mapToLong(Content::bytes).sum(),
        manifest.files().filter(file -> !written.contains(file)).mapToLong(Content::bytes).sum());
  }
}
