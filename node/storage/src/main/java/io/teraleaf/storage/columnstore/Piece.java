package io.teraleaf.storage.columnstore;

/**
 * A part of a table. Once a flush or merge has replaced it, it is retired: it then serves only the
 * timestamps at which its replacement would show the wrong rows.
 */
abstract sealed class Piece permits StoredSegment, RowBuffer {
  private static final long LIVE = Long.MAX_VALUE;

  final Deletions deletions;
  private long retiredAt = LIVE;

  Piece(long[] deleted) {
    deletions = new Deletions(deleted);
  }

  /** The container of its addresses; the same whenever the log is replayed. */
  abstract long id();

  /** Its rows as they are now. */
  abstract PieceView view();

  abstract int size();

  /** The timestamp from which all of its rows have been committed. */
  abstract long newestCommit();

  /** Lets go of its file or memory; the file is kept only if it is live. */
  abstract void free();

  boolean isLive() {
    return retiredAt == LIVE;
  }

  /** The first timestamp that sees its replacement. */
  long retiredAt() {
    return retiredAt;
  }

  void retire(long timestamp) {
    retiredAt = timestamp;
  }
}
