package io.teraleaf.cluster.backup.store;

import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/**
 * Files that are written and read whole. A name is a folder, a slash and a file's name. Any thread
 * may call any method, and every later call sees the effect of one that has returned.
 */
public interface FileStore extends AutoCloseable {
  /** Ends the name of a file that is being written, or whose writer has crashed. */
  String DRAFT_SUFFIX = ".part";

  /** Opens the folder that some plain names lead to from a root. */
  interface Folders {
    FileStore open(Path root, List<String> steps);
  }

  /**
   * A listed file.
   *
   * @param modified by the store's own clock
   */
  record Entry(String name, long bytes, Instant modified) {}

  /** Durably, and so that no reader sees a part. It replaces any file of that name. */
  void write(String name, MemorySegment content);

  /** Gives the file's size, or none if it is missing. Fills the target if it has just that size. */
  OptionalLong read(String name, MemorySegment target);

  /** The files directly in a folder, which need not exist. */
  void list(String folder, Consumer<Entry> action);

  /** Does nothing if the file is missing. */
  void delete(String name);

  @Override
  void close();
}
