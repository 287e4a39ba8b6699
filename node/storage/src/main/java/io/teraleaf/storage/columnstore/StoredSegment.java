package io.teraleaf.storage.columnstore;

import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import java.util.List;

/** A committed segment, whose rows all become visible at one timestamp. */
final class StoredSegment extends Piece {
  /** A segment is rewritten once this fraction of its rows is deleted. */
  private static final int WASTEFUL_SHARE = 4;

  final SegmentFile file;

  /** Shared by the segments of one sorted run. */
  final long runId;

  private final long visibleFrom;
  private final PieceView view;

  StoredSegment(SegmentFile file, long runId, long visibleFrom, long[] deleted) {
    super(deleted);
    this.file = file;
    this.runId = runId;
    this.visibleFrom = visibleFrom;
    view = new PieceView(new Container.InFile(file), deletions, null, visibleFrom);
  }

  @Override
  long id() {
    return Addresses.ofSegment(file);
  }

  @Override
  PieceView view() {
    return view;
  }

  @Override
  int size() {
    return file.description().rows();
  }

  int liveRows() {
    return size() - deletions.count();
  }

  boolean isWasteful() {
    return (long) deletions.count() * WASTEFUL_SHARE >= size() && !file.isDamaged();
  }

  @Override
  long newestCommit() {
    return visibleFrom;
  }

  @Override
  void free() {
    Run run = new Run(List.of(file));
    if (isLive()) {
      run.release();
    } else {
      run.discard();
    }
  }
}
