package io.teraleaf.storage.merge;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.table.SegmentFile;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place in a sequence of segments, with one batch of them decoded. */
final class RunCursor {
  private final List<SqlType> types;
  private final Iterator<SegmentFile> files;
  private final long batchBytes;
  private @Nullable SegmentFile file;
  private int rowsRead;
  private Batch batch = new Batch(List.of(), 0);
  private double bytesPerRow;
  private int row;

  RunCursor(List<SqlType> types, List<SegmentFile> files, long batchBytes) {
    this.types = types;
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

  /** Passes over rows of the batch and decodes the next if need be; false at the end. */
  boolean advance(int count) {
    row += count;
    if (row < batch.size()) {
      return true;
    }
    if (file == null || rowsRead == file.description().rows()) {
      if (!files.hasNext()) {
        return false;
      }
      file = files.next();
      rowsRead = 0;
    }
    read(file);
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
    try {
      batch = source.open(types).read(rowsRead, count);
    } catch (SqlException e) {
      if (e.code() == ErrorCode.CORRUPT_FILE) {
        source.markDamaged();
      }
      throw e;
    }
    bytesPerRow = (double) batch.sizeBytes() / count;
    rowsRead += count;
    row = 0;
  }
}
