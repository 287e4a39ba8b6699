package io.teraleaf.execution.query;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.spill.SpillFile;
import io.teraleaf.execution.spill.SpillSpace;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rows that are read more than once, in memory while the budget allows and then in a file. All are
 * added, by one thread, before any is read.
 */
public final class KeptRows implements AutoCloseable {
  private static final int BATCH_OVERHEAD_BYTES = 128;
  private static final long MAX_BLOCK_BYTES = 1 << 20;

  private final SpillSpace space;
  private final List<Batch> held = new ArrayList<>();
  private @Nullable SpillFile file;
  private long size;

  /** Closing the rows closes the space. */
  public KeptRows(SpillSpace space) {
    this.space = space;
  }

  public void add(Batch rows) {
    if (rows.size() == 0) {
      return;
    }
    size += rows.size();
    if (file == null && space.memory().tryGrow(rows.sizeBytes() + BATCH_OVERHEAD_BYTES)) {
      held.add(rows);
      return;
    }
    file = file == null ? space.newFile() : file;
    for (Batch block : rows.split(MAX_BLOCK_BYTES)) {
      file.write(0, block);
    }
  }

  public long size() {
    return size;
  }

  public boolean hasSpilled() {
    return file != null;
  }

  /** The rows in the order of adding. Any thread may read them. */
  public BatchStream read() {
    SpillFile spilled = file;
    return spilled == null
        ? BatchStream.of(held)
        : BatchStream.concat(2, part -> part == 0 ? BatchStream.of(held) : spilled.read(0));
  }

  @Override
  public void close() {
    space.close();
  }
}
