package io.teraleaf.storage.index;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The index pieces of one segment, from their building to their deletion. A piece is mapped and
 * checked when it is first used; one that fails the check counts as missing.
 */
final class PieceFiles {
  private static final System.Logger LOGGER = System.getLogger(PieceFiles.class.getName());
  private static final int FOUND_ON_DISK = -1;

  private static final class Entry {
    final long indexId;

    /** The table's version when it was built, so that an older version does not delete it. */
    final int tableVersion;

    volatile long bytes;
    volatile @Nullable IndexPiece piece;
    boolean closed;

    Entry(long indexId, int tableVersion, long bytes) {
      this.indexId = indexId;
      this.tableVersion = tableVersion;
      this.bytes = bytes;
    }
  }

  private final Disk disk;
  private final LongFunction<Path> pathOfIndex;

  /** Changed under this object's lock, which readers take only to remove a damaged piece. */
  private volatile List<Entry> entries = List.of();

  PieceFiles(Disk disk, LongFunction<Path> pathOfIndex) {
    this.disk = disk;
    this.pathOfIndex = pathOfIndex;
  }

  synchronized void adopt(long indexId) {
    if (!has(indexId)) {
      add(new Entry(indexId, FOUND_ON_DISK, -1));
    }
  }

  boolean has(long indexId) {
    return entry(indexId) != null;
  }

  /** The piece, which the caller releases, or null if there is no sound one. */
  @Nullable IndexPiece acquire(Segment segment, long indexId, List<Integer> columns) {
    Entry entry = entry(indexId);
    if (entry == null) {
      return null;
    }
    IndexPiece piece = entry.piece;
    if (piece == null) {
      try {
        piece = open(entry, IndexPiece.identity(segment, indexId, columns));
      } catch (SqlException e) {
        LOGGER.log(Level.WARNING, "An index piece will be built again: {0}", e.getMessage());
        remove(entry, true);
      }
    }
    return piece != null && piece.retain() ? piece : null;
  }

  private @Nullable IndexPiece open(Entry entry, byte[] identity) {
    synchronized (entry) {
      if (entry.piece == null && !entry.closed) {
        entry.piece = IndexPiece.open(disk, pathOfIndex.apply(entry.indexId), identity);
      }
      return entry.piece;
    }
  }

  /** Only one thread at a time may build, and only a piece that is missing. */
  void build(
      Segment segment, TableSchema table, IndexSchema index, IndexPiece.Kind kind, Batch keys) {
    Path path = pathOfIndex.apply(index.id());
    byte[] identity = IndexPiece.identity(segment, index.id(), index.columns());
    try {
      long bytes =
          PieceWriter.write(disk, path, identity, kind, table.typesOf(index.columns()), keys);
      add(new Entry(index.id(), table.version(), bytes));
    } catch (RuntimeException | Error e) {
      delete(path);
      throw e;
    }
  }

  boolean hasDropped(TableSchema table) {
    return entries.stream().anyMatch(entry -> isDropped(entry, table));
  }

  void deleteDropped(TableSchema table) {
    entries.stream().filter(entry -> isDropped(entry, table)).forEach(entry -> remove(entry, true));
  }

  private static boolean isDropped(Entry entry, TableSchema table) {
    return entry.tableVersion <= table.version() && table.index(entry.indexId).isEmpty();
  }

  /** Equals an earlier state only if no piece has come or gone. */
  Object state() {
    return entries;
  }

  long sizeBytes() {
    return entries.stream().mapToLong(this::sizeBytes).sum();
  }

  private long sizeBytes(Entry entry) {
    if (entry.bytes < 0) {
      try (Disk.Mapping mapping = disk.map(pathOfIndex.apply(entry.indexId))) {
        entry.bytes = mapping.memory().byteSize();
      } catch (SqlException _) {
        return 0;
      }
    }
    return entry.bytes;
  }

  void close(boolean delete) {
    entries.forEach(entry -> remove(entry, delete));
  }

  private @Nullable Entry entry(long indexId) {
    List<Entry> known = entries;
    for (int i = 0; i < known.size(); i++) {
      if (known.get(i).indexId == indexId) {
        return known.get(i);
      }
    }
    return null;
  }

  private synchronized void add(Entry entry) {
    entries = Stream.concat(entries.stream(), Stream.of(entry)).toList();
  }

  /** The file goes before the entry, so that it cannot be taken for a successor's. */
  private synchronized void remove(Entry entry, boolean delete) {
    if (!entries.contains(entry)) {
      return;
    }
    synchronized (entry) {
      entry.closed = true;
      IndexPiece piece = entry.piece;
      if (piece != null) {
        piece.release();
      }
    }
    if (delete) {
      delete(pathOfIndex.apply(entry.indexId));
    }
    entries = entries.stream().filter(other -> other != entry).toList();
  }

  private void delete(Path path) {
    try {
      disk.delete(path);
    } catch (SqlException e) {
      LOGGER.log(
          Level.WARNING, "An unused index piece stays until the next start: {0}", e.getMessage());
    }
  }
}
