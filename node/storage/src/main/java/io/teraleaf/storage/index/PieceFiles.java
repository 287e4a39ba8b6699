package io.teraleaf.storage.index;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The index pieces of one segment, from their building to their deletion. A piece is mapped and
 * checked when it is first used; one that fails the check counts as missing.
 *
 * <p>An index has a piece of all rows, which is layer 0, or any number with some rows each.
 */
final class PieceFiles {
  private static final System.Logger LOGGER = System.getLogger(PieceFiles.class.getName());
  private static final int FOUND_ON_DISK = -1;
  private static final int WHOLE = 0;

  private static final class Entry {
    final long indexId;
    final int layer;

    /** The table's version when it was built, so that an older version does not delete it. */
    final int tableVersion;

    volatile long bytes;
    volatile @Nullable IndexPiece piece;
    boolean closed;

    Entry(long indexId, int layer, int tableVersion, long bytes) {
      this.indexId = indexId;
      this.layer = layer;
      this.tableVersion = tableVersion;
      this.bytes = bytes;
    }
  }

  private final Disk disk;
  private final SegmentIndexes.Paths paths;

  /** Changed under this object's lock, which readers take only to remove a damaged piece. */
  private volatile List<Entry> entries = List.of();

  PieceFiles(Disk disk, SegmentIndexes.Paths paths) {
    this.disk = disk;
    this.paths = paths;
  }

  synchronized void adopt(long indexId, int layer) {
    if (!has(indexId, layer)) {
      add(new Entry(indexId, layer, FOUND_ON_DISK, -1));
    }
  }

  /** Tells without reading it. */
  boolean hasWhole(long indexId) {
    return has(indexId, WHOLE);
  }

  Layers acquire(Segment segment, long indexId, List<Integer> columns) {
    List<IndexPiece> found = List.of();
    List<Entry> known = entries;
    for (int i = 0; i < known.size(); i++) {
      IndexPiece piece =
          known.get(i).indexId == indexId ? open(known.get(i), segment, columns) : null;
      if (piece != null && piece.retain()) {
        found = found.isEmpty() ? new ArrayList<>(1) : found;
        found.add(piece);
      }
    }
    return new Layers(segment, found);
  }

  private @Nullable IndexPiece open(Entry entry, Segment segment, List<Integer> columns) {
    IndexPiece piece = entry.piece;
    if (piece != null) {
      return piece;
    }
    try {
      synchronized (entry) {
        if (entry.piece == null && !entry.closed) {
          byte[] identity = IndexPiece.identity(segment, entry.indexId, columns);
          entry.piece = IndexPiece.open(disk, pathOf(entry), identity, segment.rowCount());
        }
        return entry.piece;
      }
    } catch (SqlException e) {
      LOGGER.log(Level.WARNING, "An index piece will be built again: {0}", e.getMessage());
      remove(entry, true);
      return null;
    }
  }

  /** Only one thread at a time may build, and a whole piece only if that is missing. */
  void build(
      Segment segment,
      TableSchema table,
      IndexSchema index,
      IndexPiece.Kind kind,
      Cover cover,
      Batch keys) {
    int layer = cover.isAll() ? WHOLE : WHOLE + 1;
    while (layer != WHOLE && has(index.id(), layer)) {
      layer++;
    }
    Path path = paths.of(index.id(), layer);
    byte[] identity = IndexPiece.identity(segment, index.id(), index.columns());
    try {
      long bytes =
          PieceWriter.write(
              disk, path, identity, kind, table.typesOf(index.columns()), cover, keys);
      add(new Entry(index.id(), layer, table.version(), bytes));
    } catch (RuntimeException | Error e) {
      delete(path);
      throw e;
    }
  }

  void delete(IndexPiece piece) {
    entries.stream()
        .filter(entry -> piece.equals(entry.piece))
        .forEach(entry -> remove(entry, true));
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

  long sizeBytes(LongPredicate indexIds) {
    return entries.stream()
        .filter(entry -> indexIds.test(entry.indexId))
        .mapToLong(this::sizeBytes)
        .sum();
  }

  private long sizeBytes(Entry entry) {
    if (entry.bytes < 0) {
      try (Disk.Mapping mapping = disk.map(pathOf(entry))) {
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

  private boolean has(long indexId, int layer) {
    return entries.stream().anyMatch(entry -> entry.indexId == indexId && entry.layer == layer);
  }

  private Path pathOf(Entry entry) {
    return paths.of(entry.indexId, entry.layer);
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
      delete(pathOf(entry));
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
