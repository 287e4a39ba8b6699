package io.teraleaf.storage.index;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.segment.Segment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Brings the pieces of one segment up to their indexes' targets, one index at a time. */
final class PieceBuilder {
  /** A seek searches each layer, so the smallest is built again rather than have more. */
  private static final int MAX_LAYERS = 4;

  /** Rows are read one by one if they are fewer than one in this many of their range. */
  private static final int SPARSE_SHARE = 16;

  private final PieceFiles pieces;
  private final Targets targets;
  private final Semaphore builders;

  /** By index: work for an older version of the table must not undo that for a newer. */
  private final Map<Long, Integer> newestVersions = new HashMap<>();

  PieceBuilder(PieceFiles pieces, Targets targets, Semaphore builders) {
    this.pieces = pieces;
    this.targets = targets;
    this.builders = builders;
  }

  /** For a new segment, whose rows are at hand. */
  synchronized void buildFrom(Segment segment, TableSchema table, IndexSchema index, Batch rows) {
    Cover wanted = targets.of(segment, index.id(), index.condition());
    if (!wanted.isEmpty()) {
      Batch keys = rows.select(index.columns());
      pieces.build(
          segment,
          table,
          index,
          kindOf(table, index),
          wanted,
          wanted.isAll() ? keys : keys.gather(wanted.positions(), wanted.count()));
    }
  }

  /** Shuts out work on the index for older versions; false if this is such work itself. */
  synchronized boolean claim(TableSchema table, IndexSchema index) {
    return index.kind() != IndexSchema.Kind.PLAIN
        || newestVersions.merge(index.id(), table.version(), Math::max) == table.version();
  }

  synchronized void forgetDropped(TableSchema table) {
    newestVersions
        .entrySet()
        .removeIf(
            claim -> claim.getValue() <= table.version() && table.index(claim.getKey()).isEmpty());
  }

  /** Replaces all layers by one. Until a whole piece is back, seeks scan the segment. */
  synchronized void rebuild(Segment segment, TableSchema table, IndexSchema index) {
    if (!claim(table, index)) {
      return;
    }
    Cover wanted = targets.of(segment, index.id(), index.condition());
    try (Layers layers = pieces.acquire(segment, index.id(), index.columns())) {
      IndexPiece whole = layers.whole();
      if (whole != null) {
        // Its successor may need its file's name.
        pieces.delete(whole);
      }
      if (!wanted.isEmpty()) {
        build(segment, table, index, wanted);
      }
      layers.pieces().forEach(pieces::delete);
    }
  }

  /** Keeps the layers that have only wanted rows, and adds one of the rows that those lack. */
  synchronized void bringUp(Segment segment, TableSchema table, IndexSchema index) {
    if (!claim(table, index)) {
      return;
    }
    Cover wanted = targets.of(segment, index.id(), index.condition());
    try (Layers layers = pieces.acquire(segment, index.id(), index.columns())) {
      List<IndexPiece> kept = new ArrayList<>(layers.pieces());
      kept.removeIf(piece -> !piece.cover().minus(wanted).isEmpty());
      kept.sort(Comparator.comparingInt(piece -> -piece.cover().count()));
      Cover missing = wanted.minus(new Layers(segment, kept).cover());
      while (!missing.isEmpty()
          && !kept.isEmpty()
          && (kept.size() >= MAX_LAYERS || 4 * kept.getLast().cover().count() <= missing.count())) {
        kept.removeLast();
        missing = wanted.minus(new Layers(segment, kept).cover());
      }
      if (!missing.isEmpty()) {
        build(segment, table, index, missing);
      }
      layers.pieces().stream().filter(piece -> !kept.contains(piece)).forEach(pieces::delete);
    }
  }

  private void build(Segment segment, TableSchema table, IndexSchema index, Cover rows) {
    builders.acquireUninterruptibly();
    try {
      pieces.build(
          segment, table, index, kindOf(table, index), rows, read(segment, index.columns(), rows));
    } finally {
      builders.release();
    }
  }

  private static Batch read(Segment segment, List<Integer> columns, Cover rows) {
    SortedKeys.Span extent = rows.extent();
    if (extent.size() == rows.count()) {
      return segment.read(columns, extent.from(), extent.size());
    }
    int[] positions = rows.positions();
    if (positions.length < extent.size() / SPARSE_SHARE) {
      return segment.seek(columns, positions, positions.length);
    }
    Arrays.setAll(positions, place -> positions[place] - extent.from());
    return segment.read(columns, extent.from(), extent.size()).gather(positions, positions.length);
  }

  private static IndexPiece.Kind kindOf(TableSchema table, IndexSchema index) {
    if (SegmentIndexes.isSortedBy(table, index.columns())) {
      return IndexPiece.Kind.FILTER_ONLY;
    }
    return index.hash() ? IndexPiece.Kind.HASH : IndexPiece.Kind.ORDERED;
  }
}
