package io.teraleaf.cluster.consensus;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import java.nio.file.Path;

/**
 * A file that is cut back when the disk is full, so that the group can still elect its leader and
 * record the DROP that makes room.
 */
final class Reserve {
  private static final int BYTES = 1 << 20;

  /** Below this the free space is not trusted: others are writing, and root may have more. */
  private static final long AMPLE_BYTES = 16 << 20;

  /** What Ratis may allocate beyond an entry, and our own small files. */
  private static final int MARGIN_BYTES = 64 << 10;

  private final Disk disk;
  private final Path folder;
  private final Path file;

  Reserve(Disk disk, Path folder) {
    this.disk = disk;
    this.folder = folder;
    file = folder.resolve("reserve");
  }

  /** Makes the file again once there is room. */
  synchronized void replenish() {
    try {
      if (heldBytes() < BYTES && freeBytes() > AMPLE_BYTES) {
        fill(file, BYTES);
      }
    } catch (SqlException _) {
      // What was written of it is still a reserve.
    }
  }

  /** Fails with error 1021 if not even the reserve makes room for so many bytes. */
  synchronized void makeRoom(int bytes) {
    if (freeBytes() > AMPLE_BYTES + bytes) {
      return;
    }
    try {
      probe(bytes + MARGIN_BYTES);
    } catch (SqlException _) {
      // Only by what is needed, as other writers soon take whatever is free.
      if (heldBytes() > 0) {
        disk.truncate(file, Math.max(0, heldBytes() - bytes - MARGIN_BYTES));
      }
      probe(bytes + MARGIN_BYTES);
    }
  }

  private long heldBytes() {
    return file.toFile().length();
  }

  private long freeBytes() {
    return folder.toFile().getUsableSpace();
  }

  private void probe(int bytes) {
    Path probe = folder.resolve("probe");
    try {
      fill(probe, bytes);
    } finally {
      disk.delete(probe);
    }
  }

  private void fill(Path target, int bytes) {
    try (Disk.Output output = disk.create(target)) {
      output.append(new byte[bytes], 0, bytes);
    }
  }
}
