package io.teraleaf.storage;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.columnstore.ChoreCounter;
import io.teraleaf.storage.columnstore.ColumnTable;
import io.teraleaf.storage.columnstore.Cut;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.Bits;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.transaction.Commits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a primary's buffers into segments, while writes go on. */
final class Flusher {
  /** A checkpoint copies buffered rows up to this fraction of the log's limit. */
  private static final int CHECKPOINT_SHARE = 16;

  private record BufferSize(long tableId, long liveBytes) {}

  private final Resources resources;
  private final SegmentFolder folder;
  private final PartitionState state;
  private final Journal journal;
  private final Commits commits;
  private final Lock flushing = new ReentrantLock(true);

  Flusher(
      Resources resources,
      SegmentFolder folder,
      PartitionState state,
      Journal journal,
      Commits commits) {
    this.commits = commits;
    this.resources = resources;
    this.folder = folder;
    this.state = state;
    this.journal = journal;
  }

  /** Flushes the buffers that have reached their limits. */
  void runDue() {
    for (long tableId : state.inspectColumnstores(table -> table.schema().id())) {
      if (state.inspectColumnstore(tableId, ColumnTable::isFlushDue).orElse(false)) {
        flush(tableId, ColumnTable::isOpenBufferFull);
      }
    }
  }

  /** Flushes every row of the table that has been committed so far. */
  void flush(long tableId) {
    flush(tableId, ColumnTable::hasOpenBuffer);
  }

  /** Leaves the small buffers for the checkpoint to copy, so that they become no tiny segments. */
  void flushForCheckpoint() {
    List<BufferSize> sizes =
        new ArrayList<>(
            state.inspectColumnstores(
                table -> new BufferSize(table.schema().id(), table.bufferMemory())));
    sizes.sort(Comparator.comparingLong(BufferSize::liveBytes));
    long kept = 0;
    for (BufferSize size : sizes) {
      kept += size.liveBytes();
      if (kept > resources.options.logBytes() / CHECKPOINT_SHARE) {
        flush(size.tableId());
      }
    }
  }

  private void flush(long tableId, Function<ColumnTable, Boolean> shouldSeal) {
    flushing.lock();
    try {
      // Older buffers first, so that a failing disk does not have ever more of them sealed.
      flushSealed(tableId);
      if (state.inspectColumnstore(tableId, shouldSeal).orElse(false)) {
        journal.record(new Change.SealBuffer(tableId));
        flushSealed(tableId);
      }
    } finally {
      flushing.unlock();
    }
  }

  private void flushSealed(long tableId) {
    for (Cut cut = nextSealed(tableId); cut != null; cut = nextSealed(tableId)) {
      Cut sealed = cut;
      state
          .inspectColumnstore(tableId, ColumnTable::flushes)
          .orElseGet(ChoreCounter::new)
          .count(() -> write(sealed));
    }
  }

  private Run write(Cut cut) {
    long container = cut.containerIds().getFirst();
    Batch all = ((Container.InMemory) cut.rowsOf(container)).rows();
    int[] kept = Bits.clearPositions(cut.leftOutOf(container), 0, all.size());
    AtomicReference<int @Nullable []> order = new AtomicReference<>();
    Run run =
        folder.sortAndWrite(
            cut.table(),
            kept.length == all.size() ? all : all.gather(kept, kept.length),
            resources.limits.segmentRows(),
            order::set);
    commits.replace(cut, run, Forwarding.ofSorted(container, kept, order.get(), run));
    resources.flushCount.increment();
    return run;
  }

  /** The cut of a buffer holds no file, so it need not be closed. */
  private @Nullable Cut nextSealed(long tableId) {
    return state
        .inspectColumnstore(tableId, ColumnTable::cutSealedBuffer)
        .flatMap(cut -> cut)
        .orElse(null);
  }
}
