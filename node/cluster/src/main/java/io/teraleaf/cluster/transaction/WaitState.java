package io.teraleaf.cluster.transaction;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.Comparator;

/**
 * A statement that waits for locks. While it is in a cycle, every aggregator reads the same.
 *
 * @param undoCount changes whenever others may have stopped waiting for it
 * @param rows about how many its transaction had changed when the wait began
 * @param since the timestamp of its first wait
 */
record WaitState(long transaction, int firstStep, int undoCount, long rows, long since) {
  /** The one with the fewest changes, and of those the last to wait, comes first. */
  static final Comparator<WaitState> CHEAPEST_FIRST =
      Comparator.comparingLong(WaitState::rows)
          .thenComparingLong(state -> -state.since)
          .thenComparingLong(WaitState::transaction);

  void write(ByteWriter out) {
    out.writeLong(transaction);
    out.writeCount(firstStep);
    out.writeCount(undoCount);
    out.writeLong(rows);
    out.writeLong(since);
  }

  static WaitState read(ByteReader in) {
    return new WaitState(
        in.readLong(), in.readCount(), in.readCount(), in.readLong(), in.readLong());
  }
}
