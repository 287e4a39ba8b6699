package io.teraleaf.core.io;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;

/**
 * Files and folders. A failure is a {@link SqlException} that names the file.
 *
 * <p>Written bytes survive a crash only after {@link Output#sync()}; a created, renamed or deleted
 * name only after {@link #syncDirectory} of its folder.
 */
public interface Disk {
  /** A file that grows at its end. One thread may append while another syncs. */
  interface Output extends AutoCloseable {
    void append(byte[] bytes, int from, int length);

    long size();

    void sync();

    @Override
    void close();
  }

  /** A read-only view of a whole file, valid until it is closed, even if the file is deleted. */
  interface Mapping extends AutoCloseable {
    MemorySegment memory();

    @Override
    void close();
  }

  /** Creates an empty file, replacing any of that name. */
  Output create(Path file);

  Mapping map(Path file);

  /** Cuts a file to a length, durably. */
  void truncate(Path file, long length);

  boolean exists(Path path);

  /** The entries of a folder, in name order. */
  List<Path> list(Path directory);

  /** Creates a folder and its parents, durably. */
  void createDirectories(Path directory);

  /** Renames atomically within one folder, replacing the target. */
  void rename(Path from, Path to);

  /** Deletes a file or an empty folder, if it exists. */
  void delete(Path path);

  void syncDirectory(Path directory);

  default byte[] readAll(Path file) {
    try (Mapping mapping = map(file)) {
      return mapping.memory().toArray(ValueLayout.JAVA_BYTE);
    }
  }

  /** Replaces a file so that a crash leaves all of the old content or all of the new. */
  default void replace(Path file, byte[] content) {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    try (Output output = create(draft)) {
      output.append(content, 0, content.length);
      output.sync();
    }
    rename(draft, file);
    syncDirectory(requireNonNull(file.getParent()));
  }
}
