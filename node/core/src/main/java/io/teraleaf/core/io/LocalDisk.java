package io.teraleaf.core.io;

import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** The machine's file system. */
public final class LocalDisk implements Disk {
  private interface Call<T> {
    T run() throws IOException;
  }

  private interface Action {
    void run() throws IOException;
  }

  private final boolean syncs;

  public LocalDisk() {
    this(true);
  }

  private LocalDisk(boolean syncs) {
    this.syncs = syncs;
  }

  /** For files that nothing will read after a crash. */
  public static LocalDisk withoutSyncs() {
    return new LocalDisk(false);
  }

  private static <T> T call(Path path, Call<T> call) {
    try {
      return call.run();
    } catch (IOException e) {
      throw SqlException.diskFailure(path, e);
    }
  }

  private static void run(Path path, Action action) {
    try {
      action.run();
    } catch (IOException e) {
      throw SqlException.diskFailure(path, e);
    }
  }

  @Override
  public Output create(Path file) {
    delete(file);
    return new LocalOutput(
        file, call(file, () -> new RandomAccessFile(file.toFile(), "rw")), syncs);
  }

  @Override
  @SuppressWarnings("MustBeClosedChecker") // The mapping owns the arena.
  public Mapping map(Path file) {
    Arena arena = Arena.ofShared();
    try (FileChannel channel = FileChannel.open(file)) {
      return new LocalMapping(
          channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena), arena);
    } catch (IOException e) {
      arena.close();
      throw SqlException.diskFailure(file, e);
    }
  }

  @Override
  public void truncate(Path file, long length) {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.truncate(length).force(true);
    } catch (IOException e) {
      throw SqlException.diskFailure(file, e);
    }
  }

  @Override
  public boolean exists(Path path) {
    return Files.exists(path);
  }

  @Override
  public List<Path> list(Path directory) {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.sorted().toList();
    } catch (IOException e) {
      throw SqlException.diskFailure(directory, e);
    }
  }

  @Override
  public void createDirectories(Path directory) {
    Path parent = directory.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDirectories(parent);
      run(directory, () -> Files.createDirectories(directory));
      syncDirectory(parent);
    }
  }

  @Override
  public void rename(Path from, Path to) {
    run(from, () -> Files.move(from, to, StandardCopyOption.ATOMIC_MOVE));
  }

  @Override
  public void delete(Path path) {
    run(path, () -> Files.deleteIfExists(path));
  }

  @Override
  public void syncDirectory(Path directory) {
    if (!syncs) {
      return;
    }
    try (FileChannel channel = FileChannel.open(directory)) {
      channel.force(true);
    } catch (IOException e) {
      throw SqlException.diskFailure(directory, e);
    }
  }

  /** Not a channel, which an interrupt of any one writer would close for all of them. */
  private record LocalOutput(Path path, RandomAccessFile file, boolean syncs) implements Output {
    @Override
    public void append(byte[] bytes, int from, int length) {
      run(path, () -> file.write(bytes, from, length));
    }

    @Override
    public long size() {
      return call(path, file::getFilePointer);
    }

    @Override
    public void sync() {
      if (syncs) {
        run(path, () -> file.getFD().sync());
      }
    }

    @Override
    public void close() {
      run(path, file::close);
    }
  }

  private record LocalMapping(MemorySegment memory, Arena arena) implements Mapping {
    @Override
    public void close() {
      arena.close();
    }
  }
}
