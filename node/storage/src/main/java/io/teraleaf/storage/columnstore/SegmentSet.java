package io.teraleaf.storage.columnstore;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.storage.index.BoundsTree;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.Run;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** References to many segments under one count, so that versions can share them at no cost. */
final class SegmentSet {
  /** Up to this many, asking each segment is as quick as a search. */
  private static final int FEW_SEGMENTS = 8;

  final List<StoredSegment> segments;

  private final Run files;
  private final Long2ObjectOpenHashMap<StoredSegment> byId;
  private final AtomicInteger references = new AtomicInteger(1);

  /** By column, from its first seek on; null where they would not pay. */
  private final @Nullable Map<Integer, BoundsTree> trees;

  /**
   * @param shared whether it will serve many versions
   */
  SegmentSet(List<StoredSegment> segments, boolean shared) {
    this.segments = segments;
    trees = shared && segments.size() > FEW_SEGMENTS ? new ConcurrentHashMap<>() : null;
    byId = new Long2ObjectOpenHashMap<>(segments.size());
    segments.forEach(segment -> byId.put(segment.id(), segment));
    files = new Run(segments.stream().map(segment -> segment.file).toList());
    files.retain();
  }

  @Nullable StoredSegment find(long id) {
    return byId.get(id);
  }

  /** A segment, and as much of a seek as concerns it. */
  record Share(StoredSegment segment, Seek seek) {}

  /** In their order, at least those that have a row which the seek wants; null to ask each. */
  @Nullable List<Share> share(TableSchema table, Seek seek) {
    if (trees == null || seek.isForAllKeys()) {
      return null;
    }
    List<Share> shares = new ArrayList<>(1);
    treeOf(table, seek.columns().getFirst())
        .share(
            seek.ranges(),
            (ranges, place) -> shares.add(new Share(segments.get(place), seek.narrowedTo(ranges))));
    return shares;
  }

  /** In their order, at least those that have a row with one of the keys. */
  List<StoredSegment> mayHold(TableSchema table, IndexSchema index, Keys keys) {
    return trees == null ? segments : at(treeOf(table, index.columns().getFirst()).mayHold(keys));
  }

  private BoundsTree treeOf(TableSchema table, int column) {
    SqlType type = table.columns().get(column).type();
    BoundsTree tree = requireNonNull(trees).get(column);
    if (tree == null || !Objects.equals(tree.type(), type)) {
      tree =
          new BoundsTree(
              type,
              segments.stream().map(each -> each.file.openFor(table).column(column)).toList());
      trees.put(column, tree);
    }
    return tree;
  }

  private List<StoredSegment> at(BitSet places) {
    List<StoredSegment> chosen = new ArrayList<>(places.cardinality());
    for (int place = places.nextSetBit(0); place >= 0; place = places.nextSetBit(place + 1)) {
      chosen.add(segments.get(place));
    }
    return chosen;
  }

  SegmentSet retain() {
    references.incrementAndGet();
    return this;
  }

  void release() {
    if (references.decrementAndGet() == 0) {
      files.release();
    }
  }
}
