package io.teraleaf.execution.spill;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sends rows to partitions by the hash of their first columns. It collects many batches and orders
 * them by partition at once, so that each partition gets a block of a useful size. For one thread.
 */
public final class Partitioner {
  private static final int MIN_STAGE_BYTES = 32 << 10;
  private static final int MAX_STAGE_BYTES = 4 << 20;
  private static final int BLOCK_BYTES = 16 << 10;
  private static final int MIN_PARTITIONS = 8;
  private static final int BATCH_OVERHEAD_BYTES = 256;

  /** The batches, their ordered copy and the row numbers. */
  private static final int COPIES = 3;

  private record Staged(Batch rows, int[] partitions) {}

  private final PartitionedRows target;
  private final List<SqlType> keyTypes;
  private final int level;
  private final long stageBytes;
  private final List<Staged> staged = new ArrayList<>();
  private final int[] rowCounts;
  private long stagedBytes;
  private long chargedBytes;

  /** Rows that shared a partition at one {@code level} are spread again at another. */
  public Partitioner(PartitionedRows target, List<SqlType> keyTypes, int level, int threads) {
    this.target = target;
    this.keyTypes = keyTypes;
    this.level = level;
    stageBytes = stageBytes(target.space().memory(), threads);
    rowCounts = new int[target.partitions()];
  }

  /** As many partitions as this many threads can fill blocks for. */
  public static int partitionsFor(MemoryBudget memory, int threads) {
    return (int) Math.max(MIN_PARTITIONS, stageBytes(memory, threads) / BLOCK_BYTES);
  }

  private static long stageBytes(MemoryBudget memory, int threads) {
    return Math.clamp(
        memory.effectiveLimitBytes() / (8L * COPIES * threads), MIN_STAGE_BYTES, MAX_STAGE_BYTES);
  }

  public void add(Batch rows) {
    add(rows, rows);
  }

  /** As {@link #add(Batch)}, by the first columns of {@code keys}. */
  public void add(Batch rows, Batch keys) {
    long[] hashes = RowHashes.of(keys, keyTypes);
    // Placement uses the hash's high bits and tables its low ones, so it is multiplied anew.
    long multiplier = Hashes.mix(level + 1L) | 1;
    int[] partitions = new int[hashes.length];
    for (int row = 0; row < partitions.length; row++) {
      long spread = (hashes[row] * multiplier) >>> Integer.SIZE;
      int partition = (int) ((spread * rowCounts.length) >>> Integer.SIZE);
      partitions[row] = partition;
      rowCounts[partition]++;
    }
    staged.add(new Staged(rows, partitions));
    long bytes = rows.sizeBytes() + BATCH_OVERHEAD_BYTES;
    stagedBytes += bytes;
    if (stagedBytes < stageBytes && target.space().memory().tryGrow(COPIES * bytes)) {
      chargedBytes += COPIES * bytes;
    } else {
      flush();
    }
  }

  /** Gives the partitions the rows that have been collected. */
  public void flush() {
    if (staged.isEmpty()) {
      return;
    }
    int[] ends = new int[rowCounts.length];
    for (int partition = 1; partition < ends.length; partition++) {
      ends[partition] = ends[partition - 1] + rowCounts[partition - 1];
    }
    // From here on, each row has its place in the order instead of its partition.
    for (Staged batch : staged) {
      int[] places = batch.partitions;
      for (int row = 0; row < places.length; row++) {
        places[row] = ends[places[row]]++;
      }
    }
    int rows = ends[ends.length - 1];
    List<ColumnVector> columns = new ArrayList<>();
    for (int column = 0; column < staged.getFirst().rows.columns().size(); column++) {
      columns.add(inOrder(column, rows));
    }
    staged.clear();
    Arrays.fill(rowCounts, 0);
    target.space().memory().release(chargedBytes);
    stagedBytes = 0;
    chargedBytes = 0;
    target.add(new Batch(columns, rows), ends, Math.max(BLOCK_BYTES, stageBytes / 16));
  }

  private ColumnVector inOrder(int column, int rows) {
    Layout layout = staged.getFirst().rows.column(column).layout();
    if (staged.stream().allMatch(batch -> batch.rows.column(column).plainLongs() != null)) {
      long[] ordered = new long[rows];
      for (Staged batch : staged) {
        scatter(requireNonNull(batch.rows.column(column).plainLongs()), batch.partitions, ordered);
      }
      return layout == Layout.WIDE
          ? WideVector.widen(LongVector.of(ordered))
          : LongVector.of(ordered);
    }
    VectorBuilder all = new VectorBuilder(layout, rows);
    int[] order = new int[rows];
    for (Staged batch : staged) {
      for (int row = 0; row < batch.partitions.length; row++) {
        order[batch.partitions[row]] = all.size() + row;
      }
      all.appendAll(batch.rows.column(column));
    }
    return all.build().gather(order, rows);
  }

  private static void scatter(long[] values, int[] places, long[] ordered) {
    for (int row = 0; row < places.length; row++) {
      ordered[places[row]] = values[row];
    }
  }
}
