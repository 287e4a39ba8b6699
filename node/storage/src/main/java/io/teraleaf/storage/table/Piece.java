package io.teraleaf.storage.table;

/**
 * A part of a table. Once a flush or merge has replaced it, it is retired: it then serves only the
 * timestamps at which its replacement would show too much.
 */
public abstract sealed class Piece permits StoredRun, RowBuffer {
  private static final long LIVE = Long.MAX_VALUE;

  private final long id;
  private long retiredAt = LIVE;

  Piece(long id) {
    this.id = id;
  }

  /** Unique within the table, and the same whenever the log is replayed. */
  public long id() {
    return id;
  }

  /** The timestamp from which all of its rows are visible. */
  abstract long newestCommit();

  /** Lets go of its files or memory; the files are kept only if it is live. */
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
