package io.teraleaf.cluster.backup;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.query.QueryContext;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * Room for the files that one statement has in transit. A thread holds one buffer at most, and
 * waits while the others have the room. A file that is larger than all of it goes alone.
 */
final class Buffers {
  private static final int MAX_BYTES = 128 << 20;
  private static final int SHARE_OF_STATEMENT = 4;

  /** That of a segment's columns. */
  private static final int ALIGNMENT = 64;

  private final QueryContext context;
  private final int capacity;
  private final Semaphore room;

  Buffers(QueryContext context) {
    this.context = context;
    capacity = Math.clamp(context.memory().limitBytes() / SHARE_OF_STATEMENT, 1, MAX_BYTES);
    room = new Semaphore(capacity, true);
  }

  /** The memory is valid during the call. */
  void with(int bytes, Consumer<MemorySegment> use) {
    int share = Math.min(bytes, capacity);
    room.acquireUninterruptibly(share);
    try (MemoryBudget charge = context.memoryFor("a file of a backup");
        Arena arena = Arena.ofShared()) {
      context.checkCancelled();
      charge.reserve(bytes);
      use.accept(arena.allocate(bytes, ALIGNMENT));
    } finally {
      room.release(share);
    }
  }
}
