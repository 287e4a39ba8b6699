package io.teraleaf.execution.operator;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.scan.Chunk;
import io.teraleaf.sql.plan.Plan;
import it.unimi.dsi.fastutil.ints.IntHeapPriorityQueue;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The first rows, in an order, of all that are added. Candidates for which there is no memory go to
 * an overflow. For one thread at a time.
 */
final class TopRows implements AutoCloseable {
  private static final int MAX_KEPT_ROWS = 1 << 24;

  private final RowOrder order;
  private final long limit;
  private final MemoryBudget memory;
  private final Consumer<Batch> overflow;
  private BatchBuilder kept;
  private int[] rowList = {};

  /** A row that {@code limit} kept rows are at least as early as, so later ones can be dropped. */
  private @Nullable Batch cutoff;

  TopRows(Plan.TopN plan, MemoryBudget memory, Consumer<Batch> overflow) {
    order = new RowOrder(plan.types(), plan.keys());
    limit = plan.count();
    this.memory = memory;
    this.overflow = overflow;
    kept = new BatchBuilder(order.types(), 0);
  }

  void add(Batch batch) {
    if (limit == 0) {
      return;
    }
    int[] rows = rowList(batch.size());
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
    if (kept.size() > MAX_KEPT_ROWS
        || kept.retainedBytes() > VectorBuilder.MAX_DATA_BYTES / 2
        || !memory.tryResize(2 * kept.retainedBytes())) {
      giveUp();
    }
  }

  /** Moves the candidates to the overflow. The cutoff stays true. */
  void giveUp() {
    Batch rows = kept.build();
    kept = new BatchBuilder(order.types(), 0);
    memory.resize(0);
    for (int from = 0; from < rows.size(); from += Batch.TARGET_ROWS) {
      overflow.accept(rows.slice(from, Math.min(Batch.TARGET_ROWS, rows.size() - from)));
    }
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

  /** Deselects the rows that their first key, which is this column of the table, rules out. */
  void narrow(Chunk chunk, int column) {
    if (cutoff != null) {
      int[] rows = rowList(chunk.selected());
      chunk.keep(rows, listByFirstKey(chunk.values(List.of(column)).column(0), cutoff, rows));
    }
  }

  private int[] rowList(int rows) {
    rowList = rowList.length < rows ? new int[rows] : rowList;
    return rowList;
  }

  private int listBeforeCutoff(Batch batch, int[] rows) {
    Batch last = cutoff;
    if (last == null) {
      Arrays.setAll(rows, row -> row);
      return batch.size();
    }
    int candidates = listByFirstKey(batch.column(order.keys().getFirst().column()), last, rows);
    int count = 0;
    for (int i = 0; i < candidates; i++) {
      if (order.compare(batch, rows[i], last, 0) < 0) {
        rows[count++] = rows[i];
      }
    }
    return count;
  }

  /** Lists the rows that are earlier than the last, and equal ones if another key may decide. */
  private int listByFirstKey(ColumnVector keys, Batch last, int[] rows) {
    SortColumn key = order.keys().getFirst();
    boolean keepsTies = order.keys().size() > 1;
    ColumnVector bound = last.column(key.column());
    long[] values = keys.plainLongs();
    long[] bounds = bound.plainLongs();
    int size = keys.size();
    int count = 0;
    if (values != null && bounds != null) {
      long flip = key.descending() ? -1 : 0;
      long latest = bounds[0] ^ flip;
      for (int row = 0; row < size; row++) {
        long value = values[row] ^ flip;
        if (value <= latest && (keepsTies || value < latest)) {
          rows[count++] = row;
        }
      }
      return count;
    }
    Collation collation = order.types().get(key.column()).collation();
    for (int row = 0; row < size; row++) {
      int sign = RowOrder.compare(keys, row, bound, 0, collation);
      if (sign == 0 ? keepsTies : (sign > 0) == key.descending()) {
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
    SortColumn key = order.keys().getFirst();
    long[] values = batch.column(key.column()).plainLongs();
    long flip = key.descending() ? -1 : 0;
    for (int i = 0; i < count; i++) {
      int row = rows[backwards ? count - 1 - i : i];
      if (i >= limit
          && values != null
          && (values[row] ^ flip) > (values[latestFirst.firstInt()] ^ flip)) {
        continue;
      }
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
