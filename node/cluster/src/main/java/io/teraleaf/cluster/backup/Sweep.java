package io.teraleaf.cluster.backup;

import io.teraleaf.cluster.backup.format.Content;
import io.teraleaf.cluster.backup.format.Manifest;
import io.teraleaf.cluster.backup.store.FileStore;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.query.QueryContext;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Deletes the files of a location that no backup uses. */
final class Sweep {
  private static final int THREADS = 8;

  /** Data files and drafts. Anything else is a manifest, or is not ours. */
  private static final Pattern SWEPT =
      Pattern.compile(
          ".*/[0-9a-f]{64}\\.(segment|deleted|rows)|.*\\.(segment|deleted|rows|manifest)\\..{36}"
              + Pattern.quote(FileStore.DRAFT_SUFFIX));

  private Sweep() {}

  /** Gives the bytes freed. What it cannot do now it leaves, with a warning, to a later sweep. */
  static long run(Repository repository, QueryContext context) {
    AtomicLong freed = new AtomicLong();
    FileStore store = repository.store();
    try (Marker marker = new Marker(store, Marker.Kind.SWEEP)) {
      Marker.Others others = marker.others();
      if (others.live().contains(Marker.Kind.BACKUP)) {
        context
            .warnings()
            .note(
                ErrorCode.STORAGE_FAILURE,
                "Unused files are kept until the running backup of this location has ended");
        return 0;
      }
      try (MemoryBudget memory = context.memoryFor("the list of a backup's files")) {
        Crew.forEach(
            unused(repository, memory, context),
            THREADS,
            context,
            (file, _) -> {
              marker.requireHeld();
              store.delete(file.name());
              freed.addAndGet(file.bytes());
            });
      }
      others.expired().forEach(store::delete);
    } catch (SqlException e) {
      context.warnings().warn(e.code(), "Unused files are kept for now. " + e.getMessage());
    }
    return freed.get();
  }

  /** Fails if a manifest cannot be read, since any file might then be in use. */
  private static List<FileStore.Entry> unused(
      Repository repository, MemoryBudget memory, QueryContext context) {
    Map<String, FileStore.Entry> files = new LinkedHashMap<>();
    Consumer<FileStore.Entry> note =
        file -> {
          if (SWEPT.matcher(file.name()).matches()) {
            memory.reserve(BackupWriter.BYTES_PER_LISTED_FILE);
            files.put(file.name(), file);
          }
        };
    repository.store().list(Content.FOLDER, note);
    repository.store().list(Manifest.FOLDER, note);
    try (MemoryBudget one = context.memoryFor("a backup's manifest")) {
      repository
          .listManifests()
          .forEach((id, bytes) -> {
            context.checkCancelled();
            repository.readManifest(id, bytes, one).stream()
                .flatMap(Manifest::files)
                .forEach(file -> files.remove(file.name()));
          });
    }
    return List.copyOf(files.values());
  }
}
