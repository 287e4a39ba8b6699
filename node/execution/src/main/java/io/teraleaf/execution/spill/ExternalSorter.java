package io.teraleaf.execution.spill;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of any number of rows. They are sorted in pieces, which stay in memory while the
 * budget allows, and otherwise are written as runs. Both are merged as they are read. For one
 * thread at a time.
 */
public final class ExternalSorter implements AutoCloseable {
  /** The row numbers and keys of the sort itself. */
  private static final int WORK_BYTES_PER_ROW = 40;

  /** More for strings, which are ranked through a hash table of the distinct ones. */
  private static final int RANKING_BYTES_PER_ROW = 60;

  /** The sort of a piece cannot be cancelled, so it must take a fraction of a second. */
  private static final int PIECE_ROWS = 1 << 22;

  private static final int RANKED_PIECE_ROWS = 1 << 19;
  private static final int MAX_PIECE_BYTES = 128 << 20;
  private static final int MAX_MERGED_RUNS = 128;
  private static final int MIN_BLOCK_BYTES = 8 << 10;
  private static final int MAX_BLOCK_BYTES = 256 << 10;

  /** A run's current block, and its copies while it is merged. */
  private static final int COPIES_IN_MERGE = 3;

  private final RowOrder order;
  private final SpillSpace space;
  private final int pieceRows;
  private final int workBytesPerRow;
  private final long blockBytes;
  private final List<BatchStream> pieces = new ArrayList<>();
  private long piecesBytes;
  private BatchBuilder held;
  private @Nullable SpillFile file;
  private int runs;
  private long largestBlockBytes;

  /** Closing the sorter, or the stream of its rows, closes the space. */
  public ExternalSorter(RowOrder order, SpillSpace space) {
    this.order = order;
    this.space = space;

    boolean ranks =
        order.keys().stream().anyMatch(key -> order.types().get(key.column()).isString());
    pieceRows = ranks ? RANKED_PIECE_ROWS : PIECE_ROWS;
    workBytesPerRow = WORK_BYTES_PER_ROW + (ranks ? RANKING_BYTES_PER_ROW : 0);
    blockBytes =
        Math.clamp(space.memory().effectiveLimitBytes() / 256, MIN_BLOCK_BYTES, MAX_BLOCK_BYTES);
    held = new BatchBuilder(order.types(), 0);
  }

  public void add(Batch batch) {
    if (held.size() >= pieceRows || held.retainedBytes() + batch.sizeBytes() > MAX_PIECE_BYTES) {
      endPiece();
    }
    held.append(batch);
    long work = (long) workBytesPerRow * held.size();
    if (!space.memory().tryResize(piecesBytes + held.retainedBytes() + work)) {
      spillHeld();
    }
  }

  /** All rows in order. Nothing is added afterwards. */
  public BatchStream sorted() {
    BatchStream rows = file == null ? takeHeld() : mergeRuns();
    return rows.onClose(this::close);
  }

  private void endPiece() {
    if (held.size() == 0) {
      return;
    }
    piecesBytes += held.retainedBytes() + (long) Integer.BYTES * held.size();
    Batch rows = held.build();
    held = new BatchBuilder(order.types(), 0);
    int[] permutation = order.permutation(rows);
    pieces.add(
        BatchStream.inRanges(
            rows.size(),
            (from, count) ->
                rows.gather(Arrays.copyOfRange(permutation, from, from + count), count)));
  }

  private BatchStream takeHeld() {
    endPiece();
    List<BatchStream> taken = List.copyOf(pieces);
    pieces.clear();
    piecesBytes = 0;
    return taken.size() == 1 ? taken.getFirst() : new RunMerger(order, taken);
  }

  private void spillHeld() {
    if (held.size() > 0 || !pieces.isEmpty()) {
      file = file == null ? space.newFile() : file;
      writeRun(takeHeld(), file, runs++);
      space.memory().resize(0);
    }
  }

  private void writeRun(BatchStream rows, SpillFile target, int run) {
    for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
      for (Batch block : batch.split(blockBytes)) {
        largestBlockBytes = Math.max(largestBlockBytes, block.sizeBytes());
        target.write(run, block);
      }
    }
  }

  private BatchStream mergeRuns() {
    spillHeld();
    SpillFile source = requireNonNull(file);
    for (int width = reserveMerge(); runs > width; width = reserveMerge()) {
      SpillFile target = space.newFile();
      int merged = 0;
      for (int first = 0; first < runs; first += width) {
        writeRun(merge(source, first, Math.min(runs, first + width)), target, merged++);
      }
      source.close();
      source = target;
      runs = merged;
    }
    return merge(source, 0, runs);
  }

  /** Gives the number of runs that there is memory to merge at once. */
  private int reserveMerge() {
    long runBytes = COPIES_IN_MERGE * largestBlockBytes;
    int width = Math.min(runs, MAX_MERGED_RUNS);
    while (width > 2 && !space.memory().tryResize(width * runBytes)) {
      width = Math.ceilDiv(width, 2);
    }
    space.memory().resize(width * runBytes);
    return width;
  }

  private BatchStream merge(SpillFile source, int first, int end) {
    return new RunMerger(order, IntStream.range(first, end).mapToObj(source::read).toList());
  }

  @Override
  public void close() {
    pieces.clear();
    held = new BatchBuilder(order.types(), 0);
    space.close();
  }
}
