package io.teraleaf.server.write;

import io.teraleaf.core.io.Disk;
import io.teraleaf.core.memory.MemoryBudget;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** Where running statements keep the rows that do not fit in their memory. */
public final class SpoolFolder {
  private final Disk disk;
  private final Path path;
  private final AtomicLong files = new AtomicLong();

  /** Deletes what a crash has left. */
  public SpoolFolder(Disk disk, Path path) {
    this.disk = disk;
    this.path = path;
    disk.createDirectories(path);
    disk.list(path).forEach(disk::delete);
  }

  public RowSpool newSpool(MemoryBudget statementMemory) {
    return new RowSpool(this, statementMemory);
  }

  Disk disk() {
    return disk;
  }

  Path newFile() {
    return path.resolve(files.incrementAndGet() + ".rows");
  }
}
