package io.teraleaf.execution.operator;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Locks rows, and holds them back until it has all of its locks: a conflict makes the statement
 * start again, which it can only do while the client has seen nothing.
 */
final class LockOperator extends BlockingOperator {
  private final Plan.Lock lock;
  private final Leaves leaves;
  private final MemoryBudget memory;
  private @Nullable SqlException conflict;

  LockOperator(Plan.Lock plan, Operator input, Leaves leaves, QueryContext context) {
    super(plan, context, List.of(input));
    lock = plan;
    this.leaves = leaves;
    memory = context.memoryFor("a locking read");
  }

  @Override
  BatchStream compute() {
    BatchBuilder held = new BatchBuilder(lock.types(), 0);
    while (held.size() < lock.count()) {
      Batch batch = pull();
      if (batch == null) {
        break;
      }
      for (int from = 0; from < batch.size() && held.size() < lock.count(); ) {
        context.checkCancelled();
        int count = (int) Math.min(batch.size() - from, lock.count() - held.size());
        Batch rows = batch.slice(from, count);
        for (Plan.Locked table : lock.tables()) {
          rows = locked(table, rows);
        }
        recorder.count(stats, "rows_skipped", count - rows.size());
        held.append(rows);
        memory.resize(held.retainedBytes());
        from += count;
      }
    }
    if (conflict != null) {
      throw conflict;
    }
    Batch rows = held.build();
    return BatchStream.inRanges(rows.size(), rows::slice);
  }

  /** The rows that are not skipped. */
  private Batch locked(Plan.Locked table, Batch rows) {
    ColumnVector ids = rows.column(table.column());
    int[] stored = IntStream.range(0, rows.size()).filter(row -> !ids.isNull(row)).toArray();
    if (stored.length == 0) {
      return rows;
    }
    boolean[] granted;
    try {
      granted =
          leaves.lock(table.table(), ids.gather(stored, stored.length), table.policy(), context);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.WRITE_CONFLICT) {
        throw e;
      }
      // With the other rows locked too, the next try cannot lose to yet another writer.
      conflict = e;
      return rows;
    }
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0, asked = 0; row < rows.size(); row++) {
      if (ids.isNull(row) || granted[asked++]) {
        kept[count++] = row;
      }
    }
    return count == rows.size() ? rows : rows.gather(kept, count);
  }

  @Override
  void release() {
    memory.close();
  }
}
