package io.teraleaf.storage.merge;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.columnstore.Cut;
import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFile;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableLimits;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Streams runs into one. It holds a batch of each input and one segment of output, and moves at a
 * time all the rows of an input that come before any other's.
 */
public final class RunMerger {
  private static final int ROWS_BETWEEN_CHECKS = 16_384;

  private final Cut cut;
  private final Forwarding.Builder forwarding;
  private final TableSchema table;
  private final List<SqlType> types;
  private final SegmentFolder folder;
  private final TableLimits limits;
  private final Runnable checkAlive;
  private final List<SegmentFile> written = new ArrayList<>();
  private final int expectedRows;
  private long rowsCopied;
  private long rowsLeft;
  private @Nullable BatchBuilder output;
  private double outputBytes;
  private int rowsSinceCheck;

  private RunMerger(
      Cut cut,
      List<Run> runs,
      Forwarding.Builder forwarding,
      SegmentFolder folder,
      TableLimits limits,
      Runnable checkAlive) {
    this.cut = cut;
    this.forwarding = forwarding;
    this.table = cut.table();
    this.types = table.types();
    this.folder = folder;
    this.limits = limits;
    this.checkAlive = checkAlive;
    long rows = runs.stream().mapToLong(Run::rows).sum();
    rowsLeft =
        rows - cut.containerIds().stream().mapToLong(id -> Bits.count(cut.leftOutOf(id))).sum();
    double segments = Math.max(1, limits.fill(rows, rawBytes(runs)) * rowsLeft / rows);
    expectedRows =
        Math.clamp((long) (rowsLeft / segments) + Batch.TARGET_ROWS, 1, limits.segmentRows());
  }

  /** What to reserve for merging these runs. */
  public static long memoryFor(List<Run> runs, TableLimits limits) {
    return 2 * Math.min(rawBytes(runs), limits.segmentBytes());
  }

  /**
   * Merges the rows that a cut keeps of its runs; without a sort key they are joined in the order
   * given.
   *
   * @param checkAlive throws to give up; nothing written is then kept
   */
  public static Run merge(
      Cut cut,
      List<Run> runs,
      Forwarding.Builder forwarding,
      SegmentFolder folder,
      TableLimits limits,
      Runnable checkAlive) {
    RunMerger merger = new RunMerger(cut, runs, forwarding, folder, limits, checkAlive);
    try {
      merger.merge(
          cut.table().sortKey().isEmpty()
              ? List.of(runs.stream().flatMap(run -> run.files().stream()).toList())
              : runs.stream().map(Run::files).toList());
      return new Run(merger.written);
    } catch (RuntimeException | Error e) {
      new Run(merger.written).discard();
      throw e;
    }
  }

  private void merge(List<List<SegmentFile>> inputs) {
    RowOrder order = table.order();
    PriorityQueue<RunCursor> cursors =
        new PriorityQueue<>((a, b) -> order.compare(a.batch(), a.row(), b.batch(), b.row()));
    for (List<SegmentFile> files : inputs) {
      RunCursor cursor = new RunCursor(cut, files, limits.segmentBytes() / 4 / inputs.size());
      if (cursor.advance(0)) {
        cursors.add(cursor);
      }
    }
    for (RunCursor first = cursors.poll(); first != null; first = cursors.poll()) {
      RunCursor second = cursors.peek();
      int count = second == null ? first.rowsLeftInBatch() : first.rowsUpTo(second, order);
      if (first.advance(copy(first, count))) {
        cursors.add(first);
      }
    }
  }

  /** Copies as many of the rows as the segment being built has room for, and gives that number. */
  private int copy(RunCursor source, int wanted) {
    if (output == null) {
      output = new BatchBuilder(types, (int) Math.min(rowsLeft, expectedRows));
    }
    int count = Math.min(wanted, limits.segmentRows() - output.size());
    output.appendRange(source.batch(), source.row(), count);
    source.forward(count, rowsCopied, forwarding);
    rowsCopied += count;
    outputBytes += count * source.bytesPerRow();
    rowsLeft -= count;
    rowsSinceCheck += count;
    boolean ends =
        rowsLeft == 0
            || output.size() == limits.segmentRows()
            || outputBytes >= limits.segmentBytes();
    if (ends || rowsSinceCheck >= ROWS_BETWEEN_CHECKS) {
      checkAlive.run();
      rowsSinceCheck = 0;
    }
    if (ends) {
      written.add(folder.write(table, output.build()));
      output = null;
      outputBytes = 0;
    }
    return count;
  }

  private static long rawBytes(List<Run> runs) {
    return runs.stream().mapToLong(Run::rawBytes).sum();
  }
}
