package io.teraleaf.storage.table;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.IndexCoverage;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table's committed rows at one timestamp, for one thread. At {@link #LATEST} it may or may not
 * show changes that are applied while it is open.
 */
public interface TableVersion extends AutoCloseable {
  long LATEST = Long.MAX_VALUE;

  /** Takes each pair of a key and the address of a row that equals it. */
  interface Matches {
    void accept(int key, long address);
  }

  /** Takes a reader's rows, which stay readable until the version is closed. */
  interface Sink {
    void add(SegmentRows rows);

    void add(MemoryRows rows);

    /** Told of the segments in which a seek has found nothing. */
    default void skipSegments(int count) {}
  }

  /**
   * Gives every row, or with a seek at least those in its ranges; the index may be unknown here.
   *
   * @param hidden rows to leave out; the set may change once this returns
   */
  void collect(@Nullable Seek seek, RowSet hidden, Sink sink);

  /** Reports exactly the rows that equal a key. The index is one of the table's. */
  void match(IndexSchema index, Keys keys, Matches matches);

  /** Whether this version shows the row at an address, which may be one that it never gave. */
  boolean shows(long address);

  /** Reads rows that it shows, with all columns, in the order given. */
  Batch read(long[] addresses, int count);

  /**
   * The values of some columns of a row that may have been deleted; null if they are not at hand.
   */
  @Nullable Batch readEvenIfDeleted(long address, List<Integer> columns);

  /**
   * Brings an index up to its target, while changes go on.
   *
   * @param betweenSteps may pause, or throw to give up
   */
  void buildIndex(IndexSchema index, Runnable betweenSteps);

  /** As {@link #buildIndex}, but what is stored on disk is written anew. */
  default void rebuildIndex(IndexSchema index, Runnable betweenSteps) {
    buildIndex(index, betweenSteps);
  }

  /** The index is one of the table's. */
  IndexCoverage coverage(IndexSchema index);

  @Override
  void close();
}
