package io.teraleaf.storage.index;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The indexes of one segment. Safe for many threads, for as long as the segment is open. */
public final class SegmentIndexes {
  private static final System.Logger LOGGER = System.getLogger(SegmentIndexes.class.getName());
  private static final int[] NO_ROWS = {};

  /** A search of the sort key costs about as much as adding this many rows to a Bloom filter. */
  private static final int ROWS_PER_MISS = 16;

  private static final int MIN_MISSES = 1024;

  /** That these pieces were found to be just the ones for this version of the table. */
  private record Verdict(int tableVersion, Object pieces) {}

  private final PieceFiles pieces;
  private final Semaphore builders;
  private final AtomicInteger sortKeyMisses = new AtomicInteger();
  private volatile @Nullable Verdict complete;

  /**
   * @param builders bounds the scratch memory of building from a segment
   */
  public SegmentIndexes(Disk disk, LongFunction<Path> pathOfIndex, Semaphore builders) {
    this.pieces = new PieceFiles(disk, pathOfIndex);
    this.builders = builders;
  }

  /** Takes on a piece that was there at the start. */
  public void adopt(long indexId) {
    pieces.adopt(indexId);
  }

  /** The positions in range, ascending; null where a scan is the better way or the only one. */
  public int @Nullable [] find(Segment segment, TableSchema table, Seek seek) {
    List<Integer> columns = seek.columns();
    if (!mayHoldAny(segment, seek)) {
      return NO_ROWS;
    }
    boolean sorted = isSortedBy(table, columns);
    IndexPiece piece = pieces.acquire(segment, seek.indexId(), columns);
    if (!sorted && piece == null) {
      return null;
    }
    try {
      return new SegmentSearch(segment, columns, typesOf(segment, columns), table.sortKey(), piece)
          .find(seek.ranges());
    } finally {
      if (piece != null) {
        piece.release();
      }
    }
  }

  private static boolean mayHoldAny(Segment segment, Seek seek) {
    for (KeyRange range : seek.ranges()) {
      if (SegmentBounds.mayHold(segment, seek.columns(), range)) {
        return true;
      }
    }
    return false;
  }

  private static List<SqlType> typesOf(Segment segment, List<Integer> columns) {
    SqlType[] types = new SqlType[columns.size()];
    for (int part = 0; part < types.length; part++) {
      types[part] = segment.column(columns.get(part)).type();
    }
    return List.of(types);
  }

  /** Reports every row that equals a key. Builds a missing piece, or scans if it cannot. */
  public void match(
      Segment segment, TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches) {
    List<Integer> columns = index.columns();
    if (!SegmentBounds.mayHold(segment, columns, keys)) {
      return;
    }
    IndexPiece piece = pieces.acquire(segment, index.id(), columns);
    if (piece == null && isSortedBy(table, columns)) {
      matchBySortKey(segment, table, index, keys, matches);
      return;
    }
    if (piece == null) {
      tryTo(() -> ensure(segment, table, index));
      piece = pieces.acquire(segment, index.id(), columns);
    }
    if (piece == null) {
      SegmentSearch.matchByScan(
          segment, columns, new SortedKeys.Span(0, segment.rowCount()), keys, matches);
      return;
    }
    try {
      new SegmentSearch(segment, columns, keys.types(), table.sortKey(), piece)
          .match(keys, matches);
    } finally {
      piece.release();
    }
  }

  /**
   * Keys that count up are ruled out by the bounds, and never pay for a filter. Scattered ones earn
   * it once searching for them in vain has cost as much.
   */
  private void matchBySortKey(
      Segment segment, TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches) {
    int misses =
        new SegmentSearch(segment, index.columns(), keys.types(), table.sortKey(), null)
            .match(keys, matches);
    if (misses > 0
        && sortKeyMisses.addAndGet(misses)
            > Math.max(MIN_MISSES, segment.rowCount() / ROWS_PER_MISS)) {
      sortKeyMisses.set(0);
      tryTo(() -> ensure(segment, table, index));
    }
  }

  /** Whether it has a piece of each index that needs one, and none of a dropped index. */
  public boolean areCompleteFor(TableSchema table) {
    Verdict known = complete;
    Object state = pieces.state();
    if (known != null && known.tableVersion == table.version() && known.pieces.equals(state)) {
      return true;
    }
    if (pieces.hasDropped(table)
        || !needingPieces(table).allMatch(index -> pieces.has(index.id()))) {
      return false;
    }
    complete = new Verdict(table.version(), state);
    return true;
  }

  /** Builds the pieces of a new segment from its rows. What the disk refuses is left for later. */
  public synchronized void buildFrom(Segment segment, TableSchema table, Batch rows) {
    needingPieces(table)
        .forEach(index ->
            tryTo(() ->
                pieces.build(
                    segment, table, index, kindOf(table, index), rows.select(index.columns()))));
  }

  /** Deletes the pieces of dropped indexes, and builds those that are missing or damaged. */
  public void complete(Supplier<Segment> segment, TableSchema table) {
    pieces.deleteDropped(table);
    needingPieces(table).forEach(index -> ensure(segment.get(), table, index));
  }

  public long sizeBytes() {
    return pieces.sizeBytes();
  }

  public void close(boolean delete) {
    pieces.close(delete);
  }

  private synchronized void ensure(Segment segment, TableSchema table, IndexSchema index) {
    IndexPiece piece = pieces.acquire(segment, index.id(), index.columns());
    if (piece != null) {
      piece.release();
      return;
    }
    builders.acquireUninterruptibly();
    try {
      pieces.build(
          segment,
          table,
          index,
          kindOf(table, index),
          segment.read(index.columns(), 0, segment.rowCount()));
    } finally {
      builders.release();
    }
  }

  private static void tryTo(Runnable build) {
    try {
      build.run();
    } catch (SqlException e) {
      LOGGER.log(
          Level.WARNING, "A segment goes without an index piece for now: {0}", e.getMessage());
    }
  }

  private static IndexPiece.Kind kindOf(TableSchema table, IndexSchema index) {
    if (isSortedBy(table, index.columns())) {
      return IndexPiece.Kind.FILTER_ONLY;
    }
    return index.hash() ? IndexPiece.Kind.HASH : IndexPiece.Kind.ORDERED;
  }

  private static Stream<IndexSchema> needingPieces(TableSchema table) {
    return table.indexes().stream().filter(index -> !isSortedBy(table, index.columns()));
  }

  private static boolean isSortedBy(TableSchema table, List<Integer> columns) {
    List<SortColumn> sortKey = table.sortKey();
    for (int part = 0; part < columns.size(); part++) {
      if (part == sortKey.size() || sortKey.get(part).column() != columns.get(part)) {
        return false;
      }
    }
    return true;
  }
}
