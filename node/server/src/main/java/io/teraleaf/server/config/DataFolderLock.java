package io.teraleaf.server.config;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Keeps other processes out of a data folder. The system frees it when its process dies. */
public final class DataFolderLock implements AutoCloseable {
  private static final String FILE_NAME = "lock";

  private final FileChannel channel;

  private DataFolderLock(FileChannel channel) {
    this.channel = channel;
  }

  /** Creates the folder if need be, and locks it. */
  public static DataFolderLock acquire(Path folder) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new StartRefused("Data folder '" + folder + "' is not a folder");
    }
    new LocalDisk().createDirectories(folder);
    Path file = folder.resolve(FILE_NAME);
    try {
      FileChannel channel =
          FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (!tryLock(channel)) {
        channel.close();
        throw new StartRefused("Data folder '" + folder + "' is in use by another process");
      }
      return new DataFolderLock(channel);
    } catch (IOException e) {
      throw SqlException.diskFailure(file, e);
    }
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException _) {
      return false;
    }
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
