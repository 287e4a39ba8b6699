package io.teraleaf.execution.operator;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.Workers;
import io.teraleaf.execution.scan.Morsel;
import io.teraleaf.execution.scan.ScanPool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A scan's batches in storage order. The pool reads a few morsels ahead, and only a few megabytes
 * of each, so a slow reader holds little memory and no thread.
 */
final class ReadAhead implements BatchStream {
  private static final long MIN_PART_BYTES = 16 << 10;
  private static final long MAX_PART_BYTES = 2 << 20;

  /** Some of a morsel's batches. The thread goes on to read the others. */
  private record Part(Morsel morsel, ScanThread thread, List<Batch> batches, long bytes) {}

  private final Iterator<Morsel> unread;
  private final Supplier<ScanThread> newThread;
  private final Workers workers;
  private final List<SqlType> types;
  private final MemoryBudget memory;
  private final long partBytes;
  private final Deque<CompletableFuture<Part>> underWay = new ArrayDeque<>();
  private final Deque<ScanThread> idle = new ArrayDeque<>();
  private Iterator<Batch> ready = Collections.emptyIterator();
  private long readyBytes;
  private int partsRead;

  ReadAhead(
      Iterator<Morsel> unread,
      Supplier<ScanThread> newThread,
      Workers workers,
      List<SqlType> types,
      MemoryBudget memory) {
    this.unread = unread;
    this.newThread = newThread;
    this.workers = workers;
    this.types = types;
    this.memory = memory;
    // Two parts a thread then take an eighth of the budget, which a sort above leaves free.
    partBytes =
        Math.clamp(
            memory.effectiveLimitBytes() / (16L * workers.threads()),
            MIN_PART_BYTES,
            MAX_PART_BYTES);
  }

  @Override
  public @Nullable Batch next() {
    while (!ready.hasNext()) {
      memory.release(readyBytes);
      readyBytes = 0;
      Part part = nextPart();
      if (part == null) {
        return null;
      }
      boolean endsMorsel = part.bytes < partBytes;
      if (endsMorsel) {
        idle.add(part.thread);
      } else {
        underWay.addFirst(
            ScanPool.submit(workers, part.morsel, morsel -> readOn(morsel, part.thread)));
      }
      ready = part.batches.iterator();
      readyBytes = part.bytes;
      partsRead++;
    }
    return ready.next();
  }

  private @Nullable Part nextPart() {
    // The window opens slowly, so a LIMIT wastes little.
    while (unread.hasNext() && underWay.size() < Math.min(partsRead + 1, 2 * workers.threads())) {
      underWay.add(ScanPool.submit(workers, unread.next(), starter()));
    }
    return underWay.isEmpty() ? null : Workers.await(underWay.removeFirst());
  }

  private Function<Morsel, Part> starter() {
    ScanThread thread = idle.isEmpty() ? newThread.get() : idle.remove();
    return morsel -> {
      thread.open(morsel);
      return readOn(morsel, thread);
    };
  }

  private Part readOn(Morsel morsel, ScanThread thread) {
    thread.recorder().start();
    List<Batch> batches = new ArrayList<>();
    long bytes = 0;
    int rows = 0;
    while (bytes < partBytes) {
      Batch batch = thread.nextPiece();
      if (batch == null) {
        break;
      }
      batches.add(batch);
      bytes += batch.sizeBytes();
      rows += batch.size();
    }
    memory.reserve(bytes);
    if (batches.size() < 2 || rows >= Batch.TARGET_ROWS) {
      return new Part(morsel, thread, batches, bytes);
    }
    // What a selective filter leaves travels better as one batch.
    BatchBuilder joined = new BatchBuilder(types, rows);
    batches.forEach(joined::append);
    return new Part(morsel, thread, List.of(joined.build()), bytes);
  }

  /** Returns only when no thread reads the segments any more. */
  @Override
  public void close() {
    underWay.forEach(part -> part.handle((_, _) -> true).join());
    memory.close();
  }
}
