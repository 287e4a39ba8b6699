package io.teraleaf.storage.replica;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.table.SegmentName;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The segments that another copy has sent ahead of whatever will name them. Safe for threads. */
public final class Arrivals {
  private static final System.Logger LOGGER = System.getLogger(Arrivals.class.getName());

  private final Disk disk;
  private final Path directory;
  private final Predicate<SegmentName> isTaken;
  private final Set<SegmentName> unclaimed = ConcurrentHashMap.newKeySet();

  Arrivals(Disk disk, Path directory, Predicate<SegmentName> isTaken) {
    this.disk = disk;
    this.directory = directory;
    this.isTaken = isTaken;
  }

  /** Stores, syncs and verifies a file of this size. */
  public void receive(SegmentName name, long sizeBytes, Supplier<ByteReader> parts) {
    Path path = name.in(directory);
    if (isTaken.test(name)) {
      throw new SqlException(ErrorCode.NODE_UNAVAILABLE, "A reader still has the old " + path);
    }
    try {

      try (Disk.Output file = disk.create(path)) {
        while (file.size() < sizeBytes) {
          ByteReader part = parts.get();
          file.append(part.array(), part.skip(0), part.remaining());
        }
        file.sync();
      }
      Segment.verify(disk, path);
    } catch (RuntimeException | Error e) {
      delete(name);
      throw e;
    }
    unclaimed.add(name);
  }

  /** Deletes a segment unless something has come to name it. */
  public void withdraw(SegmentName name) {
    if (unclaimed.remove(name)) {
      delete(name);
    }
  }

  /** Has {@code fetch} receive those that are not here yet, and keeps them all. */
  void claim(List<SegmentName> names, Consumer<List<SegmentName>> fetch) {
    List<SegmentName> missing = names.stream().filter(name -> !unclaimed.contains(name)).toList();
    if (!missing.isEmpty()) {
      fetch.accept(missing);
    }
    if (!unclaimed.containsAll(names)) {
      throw new IllegalStateException("not all of the segments " + names + " have arrived");
    }
    names.forEach(unclaimed::remove);
  }

  /** For when no more can arrive. */
  public void withdrawAll() {
    unclaimed.forEach(this::withdraw);
  }

  private void delete(SegmentName name) {
    try {
      disk.delete(name.in(directory));
    } catch (SqlException e) {
      LOGGER.log(Level.WARNING, "An unused file stays until the next start: {0}", e.getMessage());
    }
  }
}
