package io.teraleaf.execution.load;

import io.teraleaf.core.vector.Batch;

/** Where a statement's converted rows go. */
public interface RowSink {
  /**
   * Whether {@link #inTurn} is needed, or the sink may wait for another transaction. It then gets
   * threads of its own, since that transaction may need the shared ones.
   */
  default boolean takesTurns() {
    return false;
  }

  /**
   * The part of the work that depends on the order of the rows. If the sink takes turns, this sees
   * one batch at a time, in the order of the input, and gives the rows for {@link #accept}.
   */
  default Batch inTurn(Batch rows) {
    return rows;
  }

  /** Several threads may call this at once. */
  void accept(Batch rows);
}
