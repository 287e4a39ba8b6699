package io.teraleaf.storage.merge;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.columnstore.Cut;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.SegmentFile;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in the kept rows of a sequence of segments, with one batch of them decoded. */
final class RunCursor {

  private final Cut cut;
  private final Iterator<SegmentFile> files;
  private final long batchBytes;
  private @Nullable SegmentFile file;
  private int rowsRead;
  private Batch batch = new Batch(List.of(), 0);
  private int[] positions = {};
  private double bytesPerRow;
  private int row;

  RunCursor(Cut cut, List<SegmentFile> files, long batchBytes) {

    this.cut = cut;
    this.files = files.iterator();
    this.batchBytes = batchBytes;
  }

  Batch batch() {
    return batch;
  }

  int row() {
    return row;
  }

  int rowsLeftInBatch() {
    return batch.size() - row;
  }

  /** The average over the batch. */
  double bytesPerRow() {
    return bytesPerRow;
  }

  /** Notes where the next rows of the batch are going. */
  void forward(int count, long firstPlace, Forwarding.Builder forwarding) {
    forwarding.add(Addresses.ofSegment(requireNonNull(file)), positions, row, count, firstPlace);
  }

  /** Passes over rows of the batch and decodes the next if need be; false at the end. */
  boolean advance(int count) {
    row += count;
    while (row == batch.size()) {
      if (file == null || rowsRead == file.description().rows()) {
        if (!files.hasNext()) {
          return false;
        }
        file = files.next();
        rowsRead = 0;
      }
      read(file);
    }
    return true;
  }

  /** How many rows of the batch, from this one on, sort no later than the other cursor's row. */
  int rowsUpTo(RunCursor other, RowOrder order) {
    int known = row;
    int beyond = batch.size();
    // Doubling first, because the answer is one row as often as it is hundreds.
    for (int step = 1; known + step < beyond; step *= 2) {
      if (order.compare(batch, known + step, other.batch, other.row) > 0) {
        beyond = known + step;
      } else {
        known += step;
      }
    }
    while (beyond - known > 1) {
      int middle = (known + beyond) >>> 1;
      if (order.compare(batch, middle, other.batch, other.row) > 0) {
        beyond = middle;
      } else {
        known = middle;
      }
    }
    return beyond - row;
  }

  private void read(SegmentFile source) {
    SegmentFile.Description description = source.description();
    long fitting = batchBytes * description.rows() / Math.max(1, description.rawBytes());
    int count = Math.min(Math.clamp(fitting, 1, Batch.TARGET_ROWS), description.rows() - rowsRead);
    positions =
        Bits.clearPositions(cut.leftOutOf(Addresses.ofSegment(source)), rowsRead, rowsRead + count);
    try {
      if (positions.length == count) {
        batch = source.openFor(cut.table()).read(rowsRead, count);
      } else if (positions.length > 0) {
        int[] kept = Arrays.stream(positions).map(position -> position - rowsRead).toArray();
        batch = source.openFor(cut.table()).read(rowsRead, count).gather(kept, kept.length);
      } else {
        batch = new Batch(List.of(), 0);
      }
    } catch (SqlException e) {
      if (e.code() == ErrorCode.CORRUPT_FILE) {
        source.markDamaged();
      }
      throw e;
    }
    bytesPerRow = (double) batch.sizeBytes() / Math.max(1, batch.size());
    rowsRead += count;
    row = 0;
  }
}
