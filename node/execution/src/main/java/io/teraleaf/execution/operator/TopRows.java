package io.teraleaf.execution.operator;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The first rows, in an order, of all that are added. For one thread at a time. */
final class TopRows implements AutoCloseable {
  private final RowOrder order;
  private final long limit;
  private final MemoryBudget memory;
  private BatchBuilder kept;

  /** A row that {@code limit} kept rows are at least as early as, so later ones can be dropped. */
  private @Nullable Batch cutoff;

  TopRows(Plan.TopN plan, QueryContext context) {
    order = new RowOrder(plan.types(), plan.keys());
    limit = plan.count();
    memory = context.memoryFor("a sort");
    kept = new BatchBuilder(order.types(), 0);
  }

  void add(Batch batch) {
    if (limit == 0) {
      return;
    }
    int[] rows = new int[batch.size()];
    int count = listBeforeCutoff(batch, rows);
    if (count > limit) {
      count = keepEarliest(batch, rows, count);
    }
    if (count == 0) {
      return;
    }
    kept.append(batch.gather(rows, count));
    if (kept.size() >= limit && (cutoff == null || kept.size() / 2 >= limit)) {
      Batch earliest = result();
      kept = new BatchBuilder(order.types(), earliest.size());
      kept.append(earliest);
      cutoff = kept.build().slice(earliest.size() - 1, 1);
    }
    memory.resize(2 * kept.retainedBytes());
  }

  /** Whether a row with this first key, or a later one, can no longer be among the first. */
  boolean excludes(Value firstKey) {
    SortColumn key = order.keys().getFirst();
    if (cutoff == null) {
      return false;
    }
    int sign =
        Value.compare(
            firstKey,
            cutoff.column(key.column()).get(0),
            order.types().get(key.column()).collation());
    return key.descending() ? sign < 0 : sign > 0;
  }

  private int listBeforeCutoff(Batch batch, int[] rows) {
    Batch last = cutoff;
    if (last == null) {
      Arrays.setAll(rows, row -> row);
      return rows.length;
    }
    int count = 0;
    SortColumn key = order.keys().getFirst();
    if (batch.column(key.column()) instanceof LongVector(long[] values, boolean[] nulls, _)
        && nulls == null
        && last.column(key.column()).get(0) instanceof Value.OfLong(long bound)) {
      long flip = key.descending() ? -1 : 0;
      for (int row = 0; row < rows.length; row++) {
        if ((values[row] ^ flip) <= (bound ^ flip)
            && (values[row] != bound || order.compare(batch, row, last, 0) < 0)) {
          rows[count++] = row;
        }
      }
      return count;
    }
    for (int row = 0; row < rows.length; row++) {
      if (order.compare(batch, row, last, 0) < 0) {
        rows[count++] = row;
      }
    }
    return count;
  }

  private int keepEarliest(Batch batch, int[] rows, int count) {
    IntHeapPriorityQueue latestFirst =
        new IntHeapPriorityQueue((int) limit, (a, b) -> order.compare(batch, b, batch, a));
    // Starting from the better end spares the heap when the rows come in reverse order.
    boolean backwards = order.compare(batch, rows[count - 1], batch, rows[0]) < 0;
    for (int i = 0; i < count; i++) {
      int row = rows[backwards ? count - 1 - i : i];
      if (i >= limit && order.compare(batch, row, batch, latestFirst.firstInt()) >= 0) {
        continue;
      }
      if (i >= limit) {
        latestFirst.dequeueInt();
      }
      latestFirst.enqueue(row);
    }
    for (int i = 0; i < limit; i++) {
      rows[i] = latestFirst.dequeueInt();
    }
    Arrays.sort(rows, 0, (int) limit);
    return (int) limit;
  }

  Batch result() {
    Batch rows = kept.build();
    return rows.gather(order.permutation(rows), (int) Math.min(limit, rows.size()));
  }

  @Override
  public void close() {
    memory.close();
  }
}
