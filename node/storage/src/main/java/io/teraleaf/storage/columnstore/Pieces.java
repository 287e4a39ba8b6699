package io.teraleaf.storage.columnstore;

import io.teraleaf.storage.table.TableStats;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The live and retired pieces of a table, in the order of insertion. Not safe for threads. */
final class Pieces {
  private final List<Piece> all = new ArrayList<>();
  private final Long2ObjectOpenHashMap<Piece> byId = new Long2ObjectOpenHashMap<>();
  private final List<RowBuffer> liveBuffers = new ArrayList<>();
  private @Nullable SegmentSet liveSet;

  List<Piece> all() {
    return all;
  }

  @Nullable Piece find(long id) {
    return byId.get(id);
  }

  /** Oldest first. */
  List<RowBuffer> liveBuffers() {
    return liveBuffers;
  }

  /** The caller retains the set if it keeps it. */
  SegmentSet liveSegments() {
    if (liveSet == null) {
      liveSet = new SegmentSet(segmentsOf(live()), /* shared= */ true);
    }
    return liveSet;
  }

  Stream<Piece> live() {
    return all.stream().filter(Piece::isLive);
  }

  /** The live runs; where the order of insertion counts, only those ahead of all buffered rows. */
  List<StoredRun> runs(boolean keepOrder) {
    return segmentsOf(live().takeWhile(piece -> !keepOrder || piece instanceof StoredSegment))
        .stream()
        .collect(
            Collectors.groupingBy(
                segment -> segment.runId, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(StoredRun::of)
        .toList();
  }

  TableStats stats() {
    List<StoredSegment> segments = liveSegments().segments;
    return new TableStats(
        segments.stream().mapToLong(segment -> segment.runId).distinct().count(),
        segments.size(),
        segments.stream().mapToLong(StoredSegment::liveRows).sum(),
        segments.stream().mapToLong(segment -> segment.file.description().fileBytes()).sum(),
        liveBuffers.stream().mapToLong(buffer -> buffer.size() - buffer.deletions.count()).sum(),
        liveBuffers.stream().mapToLong(RowBuffer::rawBytes).sum(),
        live().mapToLong(piece -> piece.deletions.count()).sum(),
        segments.stream().mapToLong(segment -> segment.file.indexBytes()).sum());
  }

  Stream<RowBuffer> retiredBuffers() {
    return all.stream()
        .filter(piece -> piece instanceof RowBuffer && !piece.isLive())
        .map(RowBuffer.class::cast)
        .filter(buffer -> !buffer.isFreed());
  }

  void add(Piece piece) {
    insert(all.size(), piece);
  }

  void insert(int index, Piece piece) {
    all.add(index, piece);
    byId.put(piece.id(), piece);
    if (piece instanceof RowBuffer buffer) {
      liveBuffers.add(buffer);
    } else {
      forgetLiveSet();
    }
  }

  void retire(List<Piece> replaced, long timestamp) {
    replaced.forEach(piece -> piece.retire(timestamp));
    liveBuffers.removeIf(buffer -> !buffer.isLive());
    forgetLiveSet();
  }

  void removeIf(Predicate<Piece> unneeded) {
    for (Piece piece : all) {
      if (unneeded.test(piece)) {
        byId.remove(piece.id());
        piece.free();
      }
    }
    all.removeIf(unneeded);
  }

  void clear() {
    removeIf(_ -> true);
    liveBuffers.clear();
    forgetLiveSet();
  }

  private static List<StoredSegment> segmentsOf(Stream<Piece> pieces) {
    return pieces.filter(StoredSegment.class::isInstance).map(StoredSegment.class::cast).toList();
  }

  private void forgetLiveSet() {
    if (liveSet != null) {
      liveSet.release();
      liveSet = null;
    }
  }
}
