package io.teraleaf.cluster.consensus;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The folder of snapshots, each named by the index of its last entry. Only the newest counts. */
final class SnapshotFolder {
  /** The snapshot that was last loaded or stored. */
  record Latest(Path file, Position last) {}

  private static final Pattern NAME = Pattern.compile("snapshot-\\d{19}");

  private final Disk disk;
  private final Path folder;
  private volatile @Nullable Latest latest;

  SnapshotFolder(Disk disk, Path folder) {
    this.disk = disk;
    this.folder = folder;
  }

  Path path() {
    return folder;
  }

  Optional<Latest> latest() {
    return Optional.ofNullable(latest);
  }

  Optional<Path> newestFile() {
    List<Path> files = disk.exists(folder) ? disk.list(folder) : List.of();
    return files.reversed().stream()
        .filter(file -> NAME.matcher(String.valueOf(file.getFileName())).matches())
        .findFirst();
  }

  Optional<Image> load() {
    return newestFile()
        .map(file -> {
          Image image = Image.load(disk, file);
          latest = new Latest(file, image.last());
          return image;
        });
  }

  Image require() {
    return load().orElseThrow(() -> SqlException.corruptFile(folder, "its snapshot is missing"));
  }

  void store(Image image) {
    Path file = folder.resolve(String.format(Locale.ROOT, "snapshot-%019d", image.last().index()));
    Latest stored = new Latest(file, image.last());
    if (stored.equals(latest)) {
      return;
    }
    try {
      image.store(disk, file);
    } catch (SqlException e) {
      // The failure may have come after the rename, and a refused change must not surface later.
      deleteQuietly(other -> other.toString().startsWith(file.toString()));
      throw e;
    }
    latest = stored;
    deleteQuietly(other -> other.compareTo(file) < 0);
  }

  private void deleteQuietly(Predicate<Path> unwanted) {
    try {
      disk.list(folder).stream().filter(unwanted).forEach(disk::delete);
    } catch (SqlException _) {
      // The next snapshot deletes or replaces them.
    }
  }
}
