package io.teraleaf.server.metrics;

import java.io.File;
import java.nio.file.Path;

/** The file system that holds a node's data folder. */
public final class DiskMetrics {
  private DiskMetrics() {}

  /** Gives nothing if the file system does not answer, since zeros would pass for a full disk. */
  public static void read(Path folder, Readings out) {
    File file = folder.toFile();
    long size = file.getTotalSpace();
    if (size > 0) {
      out.gauge("disk_size_bytes", size, "Size of the data folder's file system.");
      out.gauge("disk_available_bytes", file.getUsableSpace(), "Room there for this node.");
    }
  }
}
