package io.teraleaf.cluster.consensus;

import io.teraleaf.core.io.Disk;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.ratis.server.storage.FileInfo;
import org.apache.ratis.server.storage.RaftStorage;
import org.apache.ratis.statemachine.SnapshotInfo;
import org.apache.ratis.statemachine.SnapshotRetentionPolicy;
import org.apache.ratis.statemachine.StateMachineStorage;
import org.apache.ratis.statemachine.impl.SingleFileSnapshotInfo;
import org.jspecify.annotations.Nullable;

/** The folder of snapshots, each named by the index of its last entry. Only the newest counts. */
final class SnapshotFolder implements StateMachineStorage {
  private static final Pattern NAME = Pattern.compile("snapshot-\\d{19}");

  private final Disk disk;
  private final Path folder;
  private volatile @Nullable SnapshotInfo latest;

  SnapshotFolder(Disk disk, Path folder) {
    this.disk = disk;
    this.folder = folder;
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
          note(file, image);
          return image;
        });
  }

  void store(Image image) {
    Path file =
        folder.resolve(String.format(Locale.ROOT, "snapshot-%019d", image.last().getIndex()));
    image.store(disk, file);
    note(file, image);
    disk.list(folder).stream().filter(other -> other.compareTo(file) < 0).forEach(disk::delete);
  }

  private void note(Path file, Image image) {
    latest = new SingleFileSnapshotInfo(new FileInfo(file, null), image.last());
  }

  @Override
  public @Nullable SnapshotInfo getLatestSnapshot() {
    return latest;
  }

  @Override
  public File getSnapshotDir() {
    return folder.toFile();
  }

  // The snapshot is loaded before Ratis starts, and storing one deletes those before it.

  @Override
  public void init(RaftStorage storage) {}

  @Override
  public void format() {}

  @Override
  public void cleanupOldSnapshots(SnapshotRetentionPolicy policy) {}
}
