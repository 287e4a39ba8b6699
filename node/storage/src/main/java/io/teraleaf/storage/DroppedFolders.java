package io.teraleaf.storage;

import io.teraleaf.core.io.Disk;
import java.nio.file.Path;

/** Deletes the folders of partitions. A marker file makes that one step as far as a crash goes. */
final class DroppedFolders {
  private static final String MARKER = "dropped";

  private DroppedFolders() {}

  static void mark(Disk disk, Path directory) {
    if (!isMarked(disk, directory)) {
      disk.create(directory.resolve(MARKER)).close();
    }
    disk.syncDirectory(directory);
  }

  static boolean isMarked(Disk disk, Path directory) {
    return disk.exists(directory.resolve(MARKER));
  }

  static void delete(Disk disk, Path directory) {
    mark(disk, directory);
    Path marker = directory.resolve(MARKER);
    disk.list(directory).stream().filter(file -> !file.equals(marker)).forEach(disk::delete);
    disk.syncDirectory(directory);
    disk.delete(marker);
    disk.syncDirectory(directory);
    disk.delete(directory);
  }
}
