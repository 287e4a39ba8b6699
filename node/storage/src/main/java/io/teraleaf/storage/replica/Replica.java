package io.teraleaf.storage.replica;

import io.teraleaf.storage.log.LogHistory;
import java.time.Duration;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * A partition as one copy among others. It opens as a follower, which applies the primary's records
 * and refuses transactions and snapshots with {@code NOT_PRIMARY}. One thread at a time changes its
 * role.
 */
public interface Replica {
  LogHistory history();

  /** It lacks the versions of rows below this timestamp. */
  long readableFrom();

  /** False once a record could not be applied. */
  boolean isUsable();

  /** Fails with {@code CORRUPT_FILE} if a segment is damaged or missing. It reads them all. */
  void verify();

  /** Notes that a segment seems damaged, as recovery, merges and index work do by themselves. */
  void suspect();

  /** Whether there has been a reason to {@link #verify} since the last call. */
  boolean takeSuspicion();

  /** Makes it the primary. No sink may be open. */
  void lead(long epoch, Followers followers);

  /**
   * Holds new transactions back until none is open. After success they stay so until {@link
   * #stepDown}, which fails them.
   *
   * @return the transactions that were still open at the limit, if any
   */
  Set<Long> drain(Duration limit);

  /**
   * Aborts the open transactions, and waits for the calls under way. Does nothing on a follower.
   */
  void stepDown();

  CopySource openSource();

  /**
   * For a follower, one at a time. The caller closes it before the partition.
   *
   * @param flush has the primary flush a table, whose buffer this node needs the memory of
   */
  CopySink openSink(LongConsumer flush);
}
