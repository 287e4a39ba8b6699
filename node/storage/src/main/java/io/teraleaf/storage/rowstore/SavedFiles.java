package io.teraleaf.storage.rowstore;

import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The segments of a table that recovery may need, with a reference to each. Safe for threads.
 *
 * <p>A file that a checkpoint or the log names stays until a later checkpoint is known to be
 * durable without it, or the table is dropped.
 */
final class SavedFiles {
  private final List<SavedFile> current = new ArrayList<>();

  /** Left out by a checkpoint that may not have replaced the one before it. */
  private final List<SegmentFile> superseded = new ArrayList<>();

  private @Nullable Consumer<Run> ending;

  /** Takes over the reference. Its serials come after all others. */
  synchronized void add(SavedFile file) {
    current.add(file);
  }

  /** The files, each with a reference for the caller. */
  synchronized List<SavedFile> retainAll() {
    runOf(current).retain();
    return List.copyOf(current);
  }

  /**
   * Notes a checkpoint that recovery may find.
   *
   * @param before the files at its point of the log
   * @param after those that it names; the references to new ones are taken over
   */
  synchronized void replace(List<SavedFile> before, List<SavedFile> after, boolean durable) {
    if (ending != null) {
      ending.accept(new Run(without(after, before)));
      return;
    }
    superseded.addAll(without(before, after));
    current.subList(0, before.size()).clear();
    current.addAll(0, after);
    if (durable) {
      new Run(superseded).discard();
      superseded.clear();
    }
  }

  /** Ends every reference in the given way, also those of a checkpoint that is under way. */
  synchronized void end(Consumer<Run> how) {
    if (ending == null) {
      ending = how;
      how.accept(runOf(current));
      how.accept(new Run(superseded));
      current.clear();
      superseded.clear();
    }
  }

  static Run runOf(List<SavedFile> files) {
    return new Run(files.stream().map(SavedFile::file).toList());
  }

  static List<SegmentFile> without(List<SavedFile> files, List<SavedFile> others) {
    Set<SegmentFile> unwanted = Set.copyOf(runOf(others).files());
    return files.stream().map(SavedFile::file).filter(file -> !unwanted.contains(file)).toList();
  }
}
