package io.teraleaf.storage.state;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import java.util.ArrayList;
import java.util.List;

/** What a transaction does to one table. */
public sealed interface Write {
  long tableId();

  /** A few new rows, which go into the log and then into memory. */
  record Rows(long tableId, Batch rows) implements Write {}

  /**
   * New rows that are in segment files already.
   *
   * @param dead those of them that the transaction has itself deleted or undone
   */
  record Segments(long tableId, Run run, RowSet dead) implements Write {}

  /** Committed rows, by every address that they have had since the transaction saw them. */
  record Deletes(long tableId, RowSet rows) implements Write {}

  /** The size of the new rows in memory. */
  default long rawBytes() {
    return switch (this) {
      case Rows added -> added.rows().sizeBytes();
      case Segments added -> added.run().rawBytes();
      case Deletes _ -> 0;
    };
  }

  static List<Run> runsOf(List<Write> writes) {
    List<Run> runs = new ArrayList<>();
    for (Write write : writes) {
      if (write instanceof Segments segments) {
        runs.add(segments.run());
      }
    }
    return runs;
  }
}
