package io.teraleaf.execution.operator;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.profile.OperatorProfile;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.optimizer.Optimizer;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Locks rows, and holds them back until it has all of its locks: a conflict makes the statement
 * start again, which it can only do while the client has seen nothing.
 */
final class LockOperator extends BlockingOperator {
  /** How many rows of a sorted table may be skipped before the whole of it has to be sorted. */
  private static final int USUALLY_SKIPPED = 1000;

  private final Plan.Lock lock;
  private final Operators operators;
  private final Leaves leaves;
  private final MemoryBudget memory;
  private final BatchBuilder held;
  private Operator input;
  private @Nullable SqlException conflict;

  LockOperator(Plan.Lock plan, Operators operators, Leaves leaves, QueryContext context) {
    super(plan, context, List.of());
    lock = plan;
    this.operators = operators;
    this.leaves = leaves;
    memory = context.memoryFor("a locking read", stats);
    held = new BatchBuilder(plan.types(), 0);
    boolean wantsFew = plan.count() <= USUALLY_SKIPPED && Plans.joinCount(plan) == 0;
    Optional<Plan> head =
        wantsFew
            ? Optimizer.firstRows(plan.input(), plan.count() + USUALLY_SKIPPED)
            : Optional.empty();
    input = operators.build(head.orElse(plan.input()));
  }

  @Override
  BatchStream compute() {
    long read = lockInput(Set.of());
    boolean cutShort = !input.plan.equals(lock.input()) && read == lock.count() + USUALLY_SKIPPED;
    if (cutShort && held.size() < lock.count()) {
      ColumnVector ids = idsOf(held.build());
      input = operators.build(lock.input());
      lockInput(IntStream.range(0, ids.size()).mapToObj(ids::get).collect(Collectors.toSet()));
    }
    input.close();
    if (conflict != null) {
      throw conflict;
    }
    Batch rows = held.build();
    return BatchStream.inRanges(rows.size(), rows::slice);
  }

  /** Holds rows, but for those with the given ids, until it has enough. Tells how many it read. */
  private long lockInput(Set<Value> alreadyHeld) {
    long read = 0;
    for (Batch batch; held.size() < lock.count() && (batch = pull(input)) != null; ) {
      read += batch.size();
      lockSome(alreadyHeld.isEmpty() ? batch : without(alreadyHeld, batch));
    }
    return read;
  }

  private ColumnVector idsOf(Batch rows) {
    return rows.column(lock.tables().getFirst().column());
  }

  private Batch without(Set<Value> unwanted, Batch batch) {
    ColumnVector ids = idsOf(batch);
    int[] rows =
        IntStream.range(0, batch.size()).filter(row -> !unwanted.contains(ids.get(row))).toArray();
    return batch.gather(rows, rows.length);
  }

  /** Never asks for more rows than are still wanted, since a lock cannot be given back. */
  private void lockSome(Batch batch) {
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
  List<OperatorProfile> inputProfiles() {
    return List.of(input.profile());
  }

  @Override
  void release() {
    input.close();
    memory.close();
  }
}
