package io.teraleaf.storage.replica;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.state.Checkpoint;
import io.teraleaf.storage.table.SegmentName;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Makes a folder that is closed, damaged or absent equal to another copy's image. It keeps the
 * segments that are sound and equal already. A crash meanwhile leaves a folder that does not open.
 */
public final class CopyRebuild {
  private final Disk disk;
  private final Path directory;
  private final Arrivals arrivals;

  public CopyRebuild(Disk disk, Path directory) {
    this.disk = disk;
    this.directory = directory;
    arrivals = new Arrivals(disk, directory, _ -> false);
  }

  public Arrivals arrivals() {
    return arrivals;
  }

  /** {@code fetch} has segments received by {@link #arrivals}. */
  public void install(CopyImage image, Consumer<List<SegmentName>> fetch) {
    disk.createDirectories(directory);
    disk.delete(Checkpoint.pathIn(directory));
    disk.syncDirectory(directory);
    Set<SegmentName> kept = new HashSet<>();
    image
        .segments()
        .forEach((name, checksum) -> {
          if (isSound(name, checksum)) {
            kept.add(name);
          }
        });
    for (Path file : disk.list(directory)) {
      if (SegmentName.of(file)
          .or(() -> SegmentName.Piece.of(file).map(SegmentName.Piece::segment))
          .filter(kept::contains)
          .isEmpty()) {
        disk.delete(file);
      }
    }
    arrivals.claim(
        image.segments().keySet().stream().filter(name -> !kept.contains(name)).toList(), fetch);
    disk.syncDirectory(directory);
    image.checkpoint().install(disk, directory);
  }

  private boolean isSound(SegmentName name, int checksum) {
    Path path = name.in(directory);
    try {
      if (Segment.verify(disk, path) != checksum) {
        return false;
      }
      // Syncs it, as a killed process may have left it in the page cache alone.
      long size;
      try (Disk.Mapping file = disk.map(path)) {
        size = file.memory().byteSize();
      }
      disk.truncate(path, size);
      return true;
    } catch (SqlException _) {
      return false;
    }
  }
}
