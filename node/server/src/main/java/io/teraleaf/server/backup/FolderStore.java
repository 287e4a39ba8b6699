package io.teraleaf.server.backup;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.backup.store.FileStore;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.LocalDisk;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Consumer;

/** A folder below a root. No symbolic link below the root is followed. */
public final class FolderStore implements FileStore {
  private static final int TRANSFER_BYTES = 1 << 20;

  private final Disk disk = new LocalDisk();
  private final Path root;
  private final Path base;

  /** The steps are plain names. Folders are made at the first write. */
  public FolderStore(Path root, List<String> steps) {
    if (!Files.isDirectory(root)) {
      throw new SqlException(
          ErrorCode.STORAGE_FAILURE, "The backup root '" + root + "' is not a folder");
    }
    this.root = root.toAbsolutePath();
    try {
      base = this.root.resolve(String.join("/", steps));
    } catch (InvalidPathException e) {
      throw new SqlException(
          ErrorCode.BAD_ARGUMENTS, "The backup location is no valid path: " + e.getReason());
    }
  }

  @Override
  public void write(String name, MemorySegment content) {
    Path file = pathOf(name);
    Path folder = requireNonNull(file.getParent());
    Path draft = folder.resolve(file.getFileName() + "." + UUID.randomUUID() + DRAFT_SUFFIX);
    disk.createDirectories(folder);
    try {
      try (FileChannel channel =
          FileChannel.open(draft, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
        for (long done = 0; done < content.byteSize(); ) {
          done += channel.write(part(content, done));
        }
        channel.force(true);
      } catch (IOException e) {
        throw SqlException.diskFailure(file, e);
      }
      disk.rename(draft, file);
    } finally {
      disk.delete(draft);
    }
    disk.syncDirectory(folder);
  }

  @Override
  public OptionalLong read(String name, MemorySegment target) {
    Path file = pathOf(name);
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, LinkOption.NOFOLLOW_LINKS)) {
      long size = channel.size();
      for (long done = 0; size == target.byteSize() && done < size; ) {
        int count = channel.read(part(target, done));
        if (count < 0) {
          return OptionalLong.of(done);
        }
        done += count;
      }
      return OptionalLong.of(size);
    } catch (NoSuchFileException _) {
      return OptionalLong.empty();
    } catch (IOException e) {
      throw SqlException.diskFailure(file, e);
    }
  }

  private static ByteBuffer part(MemorySegment all, long from) {
    return all.asSlice(from, Math.min(TRANSFER_BYTES, all.byteSize() - from)).asByteBuffer();
  }

  @Override
  public void list(String folder, Consumer<Entry> action) {
    Path path = pathOf(folder);
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        describe(folder, file).ifPresent(action);
      }
    } catch (NoSuchFileException _) {
      // Nothing has been written there yet.
    } catch (DirectoryIteratorException e) {
      throw SqlException.diskFailure(path, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw SqlException.diskFailure(path, e);
    }
  }

  private static Optional<Entry> describe(String folder, Path file) throws IOException {
    try {
      BasicFileAttributes found =
          Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
      String name = folder + "/" + file.getFileName();
      return found.isDirectory()
          ? Optional.empty()
          : Optional.of(new Entry(name, found.size(), found.lastModifiedTime().toInstant()));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    }
  }

  @Override
  public void delete(String name) {
    Path file = pathOf(name);
    if (disk.exists(file)) {
      disk.delete(file);
      disk.syncDirectory(requireNonNull(file.getParent()));
    }
  }

  private Path pathOf(String name) {
    Path path = base.resolve(name);
    for (Path step = path; !step.equals(root); step = requireNonNull(step.getParent())) {
      if (Files.isSymbolicLink(step)) {
        throw new SqlException(
            ErrorCode.BAD_ARGUMENTS,
            "'" + step + "' is a symbolic link, which a backup location may not contain");
      }
    }
    return path;
  }

  @Override
  public void close() {}
}
