package io.teraleaf.storage;

import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.PartitionState;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Offers the memory of a partition's row buffers to writers that find the budget full. */
final class Buffers {
  /** Retired buffers are safe from eviction for this fraction of the wait limit. */
  private static final int GRACE_SHARE = 10;

  private record Size(long tableId, long liveBytes, long retiredBytes) {}

  private final PartitionState state;
  private final Duration grace;

  Buffers(PartitionState state, Duration waitLimit) {
    this.state = state;
    grace = waitLimit.dividedBy(GRACE_SHARE);
  }

  /** {@code flush} takes a table's id, and is null while there is no primary to do it. */
  void offer(Consumer<Reclaimable> offers, @Nullable LongConsumer flush) {
    for (Size size :
        state.inspectColumnstores(
            table -> new Size(table.schema().id(), table.bufferMemory(), table.retiredMemory()))) {
      if (flush != null) {
        offers.accept(new Reclaimable(size.liveBytes(), () -> flush.accept(size.tableId())));
      }
      offers.accept(new Reclaimable(size.retiredBytes(), () -> evict(size.tableId())));
    }
  }

  /** Readers usually move on within moments, and the memory then comes back at no cost to them. */
  private void evict(long tableId) {
    if (!state.evictRetiredBuffer(tableId, grace)) {
      WriteMemory.pause();
    }
  }
}
