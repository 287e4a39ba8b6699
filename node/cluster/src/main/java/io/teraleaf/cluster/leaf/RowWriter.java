package io.teraleaf.cluster.leaf;

import io.teraleaf.core.vector.Batch;

/** Takes one step's rows for one partition. */
public interface RowWriter {
  /** May return before the leaf has the rows. Any thread may call this. */
  void append(Batch rows);

  /** Says that no more rows follow, so that the round trips of several writers overlap. */
  default void startFinishing() {}

  /**
   * Waits until the leaf has taken all rows, or fails with the reason why it did not. Either way no
   * row is still on its way afterwards, so this must precede an undo as much as a commit.
   */
  void finish();
}
