package io.teraleaf.storage.index;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.storage.segment.ColumnData;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds keys in one segment: through a piece of their index, or else by the sort key. */
final class SegmentSearch extends SortedKeys {
  /** Seeking costs about as much as scanning this many rows, for each row found or key sought. */
  private static final int SCANNED_ROWS_PER_SEEK = 32;

  /** So many rows are always worth seeking. */
  private static final int FEW_ROWS = 256;

  private final Segment segment;
  private final List<Integer> columns;
  private final List<SqlType> types;
  private final List<SortColumn> sortKey;
  private final @Nullable ColumnData[] data;
  private final @Nullable BloomFilter filter;

  /** Null where the sort key gives the order. */
  private final @Nullable IndexPiece piece;

  SegmentSearch(
      Segment segment,
      List<Integer> columns,
      List<SqlType> types,
      List<SortColumn> sortKey,
      @Nullable IndexPiece piece) {
    super(
        types, piece == null || !piece.hasEntries() ? segment.rowCount() : piece.entries().count());
    this.segment = segment;
    this.columns = columns;
    this.types = types;
    this.sortKey = sortKey;
    this.piece = piece != null && piece.hasEntries() ? piece : null;
    filter = piece == null ? null : piece.filter();
    data = new ColumnData[columns.size()];
  }

  @Override
  Value valueAt(int part, int position) {
    ColumnData column = data[part];
    if (column == null) {
      column = segment.column(columns.get(part)).data();
      data[part] = column;
    }
    return column.get(position);
  }

  @Override
  int positionAt(int place) {
    return piece == null ? place : piece.entries().get(place) & IndexPiece.POSITION_MASK;
  }

  @Override
  boolean isDescending(int part) {
    return piece == null && sortKey.get(part).descending();
  }

  /**
   * Ids and times rise about evenly. Starting where that puts a key spares most of the cache misses
   * of a binary search, or of the reads from disk.
   */
  @Override
  int guess(KeyRange range, int places) {
    KeyRange.Bound low = range.low();
    Value first =
        range.equal().isEmpty()
            ? (low == null ? Value.NULL : low.value())
            : range.equal().getFirst();
    SegmentColumn column = segment.column(columns.getFirst());
    if (first instanceof Value.OfLong(long value)
        && column.min() instanceof Value.OfLong(long min)
        && column.max() instanceof Value.OfLong(long max)
        && (double) max - (double) min >= places - 1
        && !isDescending(0)) {
      return (int) (((double) value - (double) min) / ((double) max - (double) min) * (places - 1));
    }
    return NO_GUESS;
  }

  /** The most rows of a segment that are worth seeking. */
  static int limitFor(int rows) {
    return Math.max(FEW_ROWS, rows / SCANNED_ROWS_PER_SEEK);
  }

  /** The positions in ascending order, or null where a scan is better. */
  int @Nullable [] find(List<KeyRange> ranges) {
    int limit = limitFor(segment.rowCount());
    IntArrayList found = new IntArrayList();
    int searches = 0;
    for (KeyRange range : ranges) {
      if (!SegmentBounds.mayHold(segment, columns, range)) {
        continue;
      }
      boolean whole = range.equal().size() == columns.size();
      if (piece != null
          && !whole
          && (piece.isHash() || (range.equal().isEmpty() && !range.isBounded()))) {
        return null;
      }
      long hash = filter != null && whole ? RowHashes.ofRow(range.equal(), types) : 0;
      if (filter != null && whole && !filter.mayHold(hash)) {
        continue;
      }
      if (++searches > limit || !addRows(range, hash, limit, found)) {
        return null;
      }
    }
    return ascending(found);
  }

  /** Adds the rows in range, unless that would bring their number above the limit. */
  private boolean addRows(KeyRange range, long hash, int limit, IntArrayList found) {
    if (piece == null || !piece.isHash()) {
      Span span = search(range);
      if (span.size() > limit - found.size()) {
        return false;
      }
      addPositions(span, found);
      return true;
    }
    Span bucket = piece.bucket(hash);
    int tag = IndexPiece.tag(hash);
    int tagged = 0;
    for (int place = bucket.from(); place < bucket.to(); place++) {
      if (hasTag(piece, place, tag) && ++tagged > limit - found.size()) {
        return false;
      }
    }
    for (int place = bucket.from(); place < bucket.to(); place++) {
      if (hasTag(piece, place, tag) && isInRange(range, place)) {
        found.add(positionAt(place));
      }
    }
    return true;
  }

  private static boolean hasTag(IndexPiece piece, int place, int tag) {
    return (piece.entries().get(place) & ~IndexPiece.POSITION_MASK) == tag;
  }

  /** Gives the searches that found nothing; a scan counts as the searches that cost as much. */
  int match(Keys keys, Keys.Matches matches) {
    Span rows = new Span(0, segment.rowCount());
    if (piece == null && keys.size() > SCANNED_ROWS_PER_SEEK) {
      Keys.Extent extent = keys.extent(0);
      rows =
          search(
              new KeyRange(
                  List.of(),
                  new KeyRange.Bound(extent.min(), true),
                  new KeyRange.Bound(extent.max(), true)));
    }
    int limit =
        SCANNED_ROWS_PER_SEEK
            + rows.size() / (piece != null && piece.isHash() ? 4 : SCANNED_ROWS_PER_SEEK);
    IntArrayList candidates =
        filter == null || keys.types().size() < columns.size()
            ? SegmentBounds.keysWithin(segment.column(columns.getFirst()), keys, limit)
            : keysThatPass(filter, keys, limit);
    if (candidates == null) {
      matchByScan(segment, keys.among(columns), rows, keys, matches);
      return rows.size() / SCANNED_ROWS_PER_SEEK;
    }
    int misses = 0;
    IntArrayList found = new IntArrayList();
    for (int i = 0; i < candidates.size(); i++) {
      int key = candidates.getInt(i);
      if (!keys.hasNull(key)) {
        found.clear();
        addRows(keys.point(key), piece == null ? 0 : keys.hashes()[key], Integer.MAX_VALUE, found);
        misses += found.isEmpty() ? 1 : 0;
        for (int row = 0; row < found.size(); row++) {
          matches.accept(key, found.getInt(row));
        }
      }
    }
    return misses;
  }

  /** Null if they exceed the limit, or if probing for all would cost more than a scan. */
  private @Nullable IntArrayList keysThatPass(BloomFilter bloom, Keys keys, int limit) {
    if (keys.size() / 8 > segment.rowCount()) {
      return null;
    }
    IntArrayList passed = new IntArrayList();
    long[] hashes = keys.hashes();
    for (int key = 0; key < hashes.length; key++) {
      if (bloom.mayHold(hashes[key])) {
        passed.add(key);
        if (passed.size() > limit) {
          return null;
        }
      }
    }
    return passed;
  }

  static void matchByScan(
      Segment segment, List<Integer> columns, Span rows, Keys keys, Keys.Matches matches) {
    for (int from = rows.from(); from < rows.to(); from += PackedInts.BLOCK) {
      keys.matchEach(
          segment.read(columns, from, Math.min(PackedInts.BLOCK, rows.to() - from)), from, matches);
    }
  }
}
