package io.teraleaf.execution.exchange;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.spill.SpillFile;
import io.teraleaf.execution.spill.SpillSpace;
import it.unimi.dsi.fastutil.longs.LongArrayFIFOQueue;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * The batches that wait for one receiver, in no order. Those that memory cannot hold are spilled.
 */
final class Backlog {
  private static final long MAX_MEMORY_BYTES = 16 << 20;

  /** A batch without columns takes room too. */
  private static final long BATCH_BYTES = 64;

  private final SpillSpace space;
  private final Deque<Batch> inMemory = new ArrayDeque<>();
  private long memoryBytes;
  private @Nullable Spilled writing;
  private @Nullable Spilled reading;

  /** A file cannot be added to once it is read, so there may be two. */
  private static final class Spilled {
    final SpillFile file;
    final LongArrayFIFOQueue sizes = new LongArrayFIFOQueue();
    long bytes;
    @Nullable BatchStream batches;

    Spilled(SpillFile file) {
      this.file = file;
    }
  }

  Backlog(SpillSpace space) {
    this.space = space;
  }

  long bytes() {
    return memoryBytes
        + (writing == null ? 0 : writing.bytes)
        + (reading == null ? 0 : reading.bytes);
  }

  void add(Batch batch) {
    long size = sizeOf(batch);
    if (inMemory.isEmpty()) {
      space.memory().reserve(size);
    } else if (batch.size() == 0) {
      return;
    } else if (memoryBytes + size > MAX_MEMORY_BYTES || !space.memory().tryGrow(size)) {
      spill(batch, size);
      return;
    }
    inMemory.add(batch);
    memoryBytes += size;
  }

  private void spill(Batch batch, long size) {
    if (writing == null) {
      writing = new Spilled(space.newFile());
    }
    writing.file.write(0, batch);
    writing.sizes.enqueue(size);
    writing.bytes += size;
  }

  @Nullable Batch poll() {
    Batch batch = inMemory.poll();
    if (batch == null) {
      return pollSpilled();
    }
    memoryBytes -= sizeOf(batch);
    space.memory().release(sizeOf(batch));
    return batch;
  }

  private @Nullable Batch pollSpilled() {
    if (reading == null) {
      reading = writing;
      writing = null;
    }
    Spilled spilled = reading;
    if (spilled == null) {
      return null;
    }
    if (spilled.batches == null) {
      spilled.batches = spilled.file.read(0);
    }
    Batch batch = requireNonNull(spilled.batches.next());
    spilled.bytes -= spilled.sizes.dequeueLong();
    if (spilled.sizes.isEmpty()) {
      spilled.file.close();
      reading = null;
    }
    return batch;
  }

  void clear() {
    inMemory.clear();
    space.memory().release(memoryBytes);
    memoryBytes = 0;
    if (writing != null) {
      writing.file.close();
    }
    if (reading != null) {
      reading.file.close();
    }
    writing = null;
    reading = null;
  }

  private static long sizeOf(Batch batch) {
    return BATCH_BYTES + batch.sizeBytes();
  }
}
