package io.teraleaf.execution.spill;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import java.nio.file.Path;
import java.util.function.LongSupplier;

/**
 * A node's folder for spilled rows. Its files together take at most half of the room that the disk
 * would have without them, so that a query cannot stop the logs. Safe for use by many threads.
 */
public final class SpillFolder {
  /** The disk is asked for its free room once for this many bytes. */
  private static final long GRANT_BYTES = 32 << 20;

  private final Disk disk;
  private final Path path;
  private final LongSupplier freeBytes;
  private boolean cleared;
  private long nextFile;
  private long usedBytes;
  private long grantedBytes;
  private long writtenBytes;

  /** Does not touch the disk yet. */
  public SpillFolder(Disk disk, Path path, LongSupplier freeBytes) {
    this.disk = disk;
    this.path = path;
    this.freeBytes = freeBytes;
  }

  /** Deletes what an earlier process left. Only for a process that has locked the data folder. */
  public synchronized void clearLeftovers() {
    if (!cleared && disk.exists(path)) {
      disk.list(path).forEach(disk::delete);
    }
    cleared = true;
  }

  /** The size of the files that exist now. */
  public synchronized long usedBytes() {
    return usedBytes;
  }

  /** All that has been spilled since the start. */
  public synchronized long writtenBytes() {
    return writtenBytes;
  }

  Disk disk() {
    return disk;
  }

  synchronized Path newPath() {
    clearLeftovers();
    disk.createDirectories(path);
    return path.resolve(nextFile++ + ".spill");
  }

  synchronized void reserve(long bytes) {
    if (bytes > grantedBytes) {
      long limit = freeBytes.getAsLong() / 2 + usedBytes / 2;
      if (usedBytes + bytes > limit) {
        throw new SqlException(
            ErrorCode.DISK_FULL,
            "Disk full: the rows that queries spill to '%s' may take %d bytes, half of its free room"
                .formatted(path, limit));
      }
      grantedBytes = Math.min(limit - usedBytes, bytes + GRANT_BYTES);
    }
    grantedBytes -= bytes;
    usedBytes += bytes;
    writtenBytes += bytes;
  }

  synchronized void release(long bytes) {
    usedBytes -= bytes;
    grantedBytes = 0;
  }
}
