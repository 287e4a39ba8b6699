package io.teraleaf.storage.index;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The indexes of one segment. Safe for many threads, for as long as the segment is open. */
public final class SegmentIndexes {
  private static final System.Logger LOGGER = System.getLogger(SegmentIndexes.class.getName());

  /** A search of the sort key costs about as much as adding this many rows to a Bloom filter. */
  private static final int ROWS_PER_MISS = 16;

  private static final int MIN_MISSES = 1024;

  /** Names the files of the pieces. */
  public interface Paths {
    Path of(long indexId, int layer);
  }

  /** That these pieces were found to be just the ones for this version of the table. */
  private record Verdict(int tableVersion, Object pieces) {}

  private final PieceFiles pieces;
  private final Targets targets;
  private final PieceBuilder builder;
  private final AtomicInteger sortKeyMisses = new AtomicInteger();
  private volatile @Nullable Verdict complete;
  private volatile int writtenForVersion = Integer.MAX_VALUE;

  /** Whether it was committed too late for the statements that have changed its indexes. */
  private volatile boolean overdue;

  /** {@code builders} bounds the scratch memory of building from a segment. */
  public SegmentIndexes(
      Disk disk, Paths paths, RowCondition.Compiler conditions, Semaphore builders) {
    pieces = new PieceFiles(disk, paths);
    targets = new Targets(conditions);
    builder = new PieceBuilder(pieces, targets, builders);
  }

  /** Takes on a piece that was there at the start. */
  public void adopt(long indexId, int layer) {
    pieces.adopt(indexId, layer);
  }

  /** Uses the pieces for the rows that they have, whichever condition they were built for. */
  public Candidates find(Segment segment, TableSchema table, Seek seek) {
    if (!mayHoldAny(segment, seek)) {
      return Candidates.NONE;
    }
    try (Layers layers = pieces.acquire(segment, seek.indexId(), seek.columns())) {
      if (isSortedBy(table, seek.columns())) {
        return seek.isForAllKeys()
            ? Candidates.ALL
            : Candidates.of(layers.find(table, seek, layers.whole()), false);
      }
      IndexCondition implied = seek.implied();
      Cover wanted = targets.of(segment, seek.indexId(), implied);
      if (wanted.isEmpty()) {
        return Candidates.NONE;
      }
      if (layers.pieces().isEmpty()) {
        return Candidates.ALL;
      }
      boolean exact = implied != null && targets.isMet(layers, seek.indexId(), implied);
      if (seek.isForAllKeys()) {
        boolean few = wanted.count() <= SegmentSearch.limitFor(wanted.size());
        return exact && few ? Candidates.of(wanted.positions(), true) : Candidates.ALL;
      }
      int[] found = layers.find(table, seek);
      if (found == null || exact) {
        return Candidates.of(found, exact);
      }
      Cover unindexed = wanted.minus(layers.cover());
      return unindexed.isEmpty() ? Candidates.of(found, false) : Candidates.of(found, unindexed);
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

  /** Reports every row that equals a key. Builds a missing piece, or scans if it cannot. */
  public void match(
      Segment segment, TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches) {
    List<Integer> columns = keys.among(index.columns());
    if (!SegmentBounds.mayHold(segment, columns, keys)) {
      return;
    }
    if (columns.size() < index.columns().size() && isSortedBy(table, columns)) {
      new SegmentSearch(segment, columns, keys.types(), table.sortKey(), null).match(keys, matches);
      return;
    }
    if (matchByPiece(segment, table, index, keys, matches)) {
      return;
    }
    if (isSortedBy(table, columns)) {
      matchBySortKey(segment, table, index, keys, matches);
      return;
    }
    tryTo(() -> builder.bringUp(segment, table, index));
    if (!matchByPiece(segment, table, index, keys, matches)) {
      SegmentSearch.matchByScan(
          segment, columns, new SortedKeys.Span(0, segment.rowCount()), keys, matches);
    }
  }

  private boolean matchByPiece(
      Segment segment, TableSchema table, IndexSchema index, Keys keys, Keys.Matches matches) {
    try (Layers layers = pieces.acquire(segment, index.id(), index.columns())) {
      IndexPiece piece = layers.whole();
      if (piece != null) {
        new SegmentSearch(
                segment, index.columns(), table.typesOf(index.columns()), table.sortKey(), piece)
            .match(keys, matches);
      }
      return piece != null;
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
      tryTo(() -> builder.bringUp(segment, table, index));
    }
  }

  /** Whether {@link #complete} would have nothing to do. */
  public boolean areCompleteFor(Supplier<Segment> segment, TableSchema table) {
    Verdict known = complete;
    Object state = pieces.state();
    if (!overdue
        && known != null
        && known.tableVersion == table.version()
        && known.pieces.equals(state)) {
      return true;
    }
    if (overdue
        || pieces.hasDropped(table)
        || !dueIndexes(table, false).allMatch(index -> isOnTarget(segment, index))) {
      return false;
    }
    complete = new Verdict(table.version(), state);
    return true;
  }

  private boolean isOnTarget(Supplier<Segment> segment, IndexSchema index) {
    if (index.condition() == null && pieces.hasWhole(index.id())) {
      return true;
    }
    Cover wanted = targets.of(segment.get(), index.id(), index.condition());
    return wanted.equals(covered(segment.get(), index));
  }

  private Cover covered(Segment segment, IndexSchema index) {
    if (pieces.hasWhole(index.id())) {
      return Cover.all(segment.rowCount());
    }
    try (Layers layers = pieces.acquire(segment, index.id(), index.columns())) {
      return layers.cover();
    }
  }

  /** Builds the pieces of a new segment from its rows. What the disk refuses is left for later. */
  public void buildFrom(Segment segment, TableSchema table, Batch rows) {
    writtenForVersion = table.version();
    dueIndexes(table, true)
        .forEach(index -> tryTo(() -> builder.buildFrom(segment, table, index, rows)));
  }

  /** Notes the table's version when the segment became a part of it. */
  public void noteCommitted(TableSchema table) {
    overdue = writtenForVersion < table.version();
  }

  /** Deletes the pieces of dropped indexes, and builds what no statement is going to. */
  public void complete(Supplier<Segment> segment, TableSchema table) {
    pieces.deleteDropped(table);
    targets.keepOnly(table);
    builder.forgetDropped(table);
    dueIndexes(table, overdue).forEach(index -> bringUp(segment, table, index));
    overdue = false;
  }

  /** Gives one index exactly the rows of its target. */
  public void bringUp(Supplier<Segment> segment, TableSchema table, IndexSchema index) {
    // Claimed even if it is on target, or a slower build for an older one would take it off.
    if (!isSortedBy(table, index.columns())
        && builder.claim(table, index)
        && !isOnTarget(segment, index)) {
      builder.bringUp(segment.get(), table, index);
    }
  }

  /** As {@link #bringUp}, but keeps nothing that was built before. */
  public void rebuild(Segment segment, TableSchema table, IndexSchema index) {
    if (!isSortedBy(table, index.columns())) {
      builder.rebuild(segment, table, index);
    }
  }

  /** {@code deleted} has a bit for each row that does not count. */
  public IndexCoverage coverage(
      Segment segment, TableSchema table, IndexSchema index, long @Nullable [] deleted) {
    Cover wanted = targets.of(segment, index.id(), index.condition());
    Cover covered = isSortedBy(table, index.columns()) ? wanted : covered(segment, index);
    Cover gone =
        deleted == null
            ? Cover.none(wanted.size())
            : Cover.of(wanted.size(), BitSet.valueOf(deleted));
    int have = covered.minus(gone).count();
    int surplus = covered.minus(wanted).minus(gone).count();
    int missing = wanted.minus(covered).minus(gone).count();
    return new IndexCoverage(
        have,
        have - surplus,
        (long) surplus + missing,
        pieces.sizeBytes(id -> id == index.id()),
        false);
  }

  public long sizeBytes() {
    return pieces.sizeBytes(_ -> true);
  }

  public void close(boolean delete) {
    pieces.close(delete);
  }

  private static void tryTo(Runnable build) {
    try {
      build.run();
    } catch (SqlException e) {
      LOGGER.log(
          Level.WARNING, "A segment goes without an index piece for now: {0}", e.getMessage());
    }
  }

  /** The indexes that need pieces; unless {@code all}, only those built in the background. */
  private static Stream<IndexSchema> dueIndexes(TableSchema table, boolean all) {
    return table.indexes().stream()
        .filter(
            index -> (all || index.isBuiltInBackground()) && !isSortedBy(table, index.columns()));
  }

  static boolean isSortedBy(TableSchema table, List<Integer> columns) {
    List<SortColumn> sortKey = table.sortKey();
    for (int part = 0; part < columns.size(); part++) {
      if (part == sortKey.size() || sortKey.get(part).column() != columns.get(part)) {
        return false;
      }
    }
    return true;
  }
}
