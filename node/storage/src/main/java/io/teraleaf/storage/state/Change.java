package io.teraleaf.storage.state;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.columnstore.Cut;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import java.util.List;

/** A record of the log. It owns a reference to each new segment, which applying it hands on. */
public sealed interface Change {
  /** The segments that must be durable before it is. */
  default List<Run> newRuns() {
    return List.of();
  }

  /** Makes a table, or gives it a newer version of its schema. */
  record DefineTable(TableSchema schema) implements Change {}

  record DropTable(long tableId) implements Change {}

  /** A commit in one phase; {@code decides} if other partitions have prepared for it. */
  record Commit(long transactionId, long timestamp, boolean decides, List<Write> writes)
      implements Change {
    @Override
    public List<Run> newRuns() {
      return Write.runsOf(writes);
    }
  }

  record Prepare(long transactionId, long timestamp, int home, List<Write> writes)
      implements Change {
    @Override
    public List<Run> newRuns() {
      return Write.runsOf(writes);
    }
  }

  record CommitPrepared(long transactionId, long timestamp) implements Change {}

  record AbortPrepared(long transactionId) implements Change {}

  record ForgetDecision(long transactionId) implements Change {}

  record SealBuffer(long tableId) implements Change {}

  /**
   * A flush or a merge. Deletes that it has not left out follow their rows to the new addresses.
   *
   * @param timestamp from which readers see the run
   * @param deleted what commits have deleted while it was being written
   * @param toDelete what prepared transactions will delete
   */
  record Replace(
      long tableId,
      List<Long> containerIds,
      Run run,
      long timestamp,
      List<Cut.Deleted> deleted,
      List<PreparedDeletes> toDelete)
      implements Change {
    @Override
    public List<Run> newRuns() {
      return List.of(run);
    }
  }

  record PreparedDeletes(long transactionId, RowSet rows) {}
}
