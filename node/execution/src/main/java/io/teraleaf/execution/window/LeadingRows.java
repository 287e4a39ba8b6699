package io.teraleaf.execution.window;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.aggregate.GroupTable;
import io.teraleaf.sql.plan.Plan;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Spares the sort most rows when only the first few of each partition are wanted. It keeps each
 * partition's best values of the order's first key in a heap, and drops a row that so many others
 * beat. The rows that it holds are tested again as better ones come, so their order does not
 * matter. If it does not pay or memory is short, it passes all further rows on. For one thread.
 */
final class LeadingRows {
  private static final int MIN_ROWS_BEFORE_RETEST = 16_384;
  private static final int MAX_HEAP_SLOTS = 1 << 20;

  private final Plan.Window plan;
  private final int wanted;
  private final MemoryBudget memory;
  private final Consumer<Batch> next;
  private @Nullable GroupTable partitions;

  /** For each partition, {@code wanted} keys with the worst one first. */
  private long[] heaps = {};

  private BatchBuilder held;
  private IntArrayList partitionsOfHeld = new IntArrayList();
  private int retestAt = MIN_ROWS_BEFORE_RETEST;

  LeadingRows(Plan.Window plan, int wanted, MemoryBudget memory, Consumer<Batch> next) {
    this.plan = plan;
    this.wanted = wanted;
    this.memory = memory;
    this.next = next;
    List<SqlType> types = plan.input().types();
    partitions = new GroupTable(Lists.pick(types, plan.partition()));
    held = new BatchBuilder(types, 0);
  }

  void add(Batch rows) {
    if (partitions == null) {
      next.accept(rows);
      return;
    }
    int[] groups = partitions.assign(rows.select(plan.partition()));
    long slots = (long) partitions.size() * wanted;
    long bytes =
        16 * slots + partitions.retainedBytes() + 2 * (held.retainedBytes() + rows.sizeBytes());
    if (slots > MAX_HEAP_SLOTS || !memory.tryResize(bytes)) {
      finish();
      next.accept(rows);
      return;
    }
    if (slots > heaps.length) {
      int known = heaps.length;
      heaps = Arrays.copyOf(heaps, (int) Math.max(slots, 2L * known));
      Arrays.fill(heaps, known, heaps.length, Long.MAX_VALUE);
    }
    long[] keys = keysOf(rows);
    // Backwards, since the wanted rows of a table in time order are usually its last.
    for (int row = keys.length - 1; row >= 0; row--) {
      if (keys[row] < heaps[groups[row] * wanted]) {
        replaceWorst(groups[row] * wanted, keys[row]);
      }
    }
    holdUnbeaten(rows, groups, keys);
    if (held.size() >= retestAt) {
      retest();
    }
  }

  /** Passes on the rows that it holds. */
  void finish() {
    if (partitions != null) {
      partitions = null;
      retest();
      Batch rows = held.build();
      heaps = new long[0];
      held = new BatchBuilder(List.of(), 0);
      partitionsOfHeld = new IntArrayList();
      memory.resize(0);
      BatchStream.inRanges(rows.size(), rows::slice).forEach(next);
    }
  }

  private void replaceWorst(int heap, long key) {
    int place = 0;
    for (int child = 1; child < wanted; child = 2 * place + 1) {
      if (child + 1 < wanted && heaps[heap + child + 1] > heaps[heap + child]) {
        child++;
      }
      if (heaps[heap + child] <= key) {
        break;
      }
      heaps[heap + place] = heaps[heap + child];
      place = child;
    }
    heaps[heap + place] = key;
  }

  private void holdUnbeaten(Batch rows, int[] groups, long[] keys) {
    int[] kept = new int[keys.length];
    int count = 0;
    for (int row = 0; row < keys.length; row++) {
      kept[count] = row;
      count += keys[row] <= heaps[groups[row] * wanted] ? 1 : 0;
    }
    for (int index = 0; index < count; index++) {
      partitionsOfHeld.add(groups[kept[index]]);
    }
    held.append(rows.gather(kept, count));
  }

  private void retest() {
    Batch rows = held.build();
    int[] groups = partitionsOfHeld.elements();
    held = new BatchBuilder(plan.input().types(), 0);
    partitionsOfHeld = new IntArrayList();
    holdUnbeaten(rows, groups, keysOf(rows));
    retestAt = Math.max(MIN_ROWS_BEFORE_RETEST, 3 * held.size());
  }

  /**
   * Longs that ascend with the order. Values that differ may get the same one, and are then kept.
   */
  private long[] keysOf(Batch rows) {
    SortColumn key = plan.order().getFirst();
    ColumnVector column = rows.column(key.column());
    long[] plain = column.plainLongs();
    long flip = key.descending() ? -1 : 0;
    long[] keys = new long[rows.size()];
    for (int row = 0; row < keys.length; row++) {
      keys[row] = flip ^ (plain == null ? keyOf(column, row) : plain[row]);
    }
    return keys;
  }

  private static long keyOf(ColumnVector column, int row) {
    if (column.isNull(row)) {
      return Long.MIN_VALUE;
    }
    if (column instanceof DoubleVector doubles) {
      long bits = Double.doubleToLongBits(doubles.values()[row] + 0.0);
      return bits ^ (bits >> 63 >>> 1);
    }
    if (column instanceof WideVector wide) {
      return wide.fitsLong(row)
          ? wide.low()[row]
          : wide.bigInteger(row).signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return ((LongVector) column).values()[row];
  }
}
