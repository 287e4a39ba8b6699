package io.teraleaf.storage.state;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.Run;
import java.util.List;

/** A record of the log. It owns a reference to each new segment, which applying it hands on. */
public sealed interface Change {
  /** The segments that must be durable before it is. */
  default List<Run> newRuns() {
    return List.of();
  }

  record CreateTable(TableSchema schema) implements Change {}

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

  /** A flush or a merge. */
  record Replace(long tableId, List<Long> pieceIds, List<Run> newRuns) implements Change {}
}
