package io.teraleaf.storage;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.memory.WriteMemory;
import io.teraleaf.storage.state.Change;
import io.teraleaf.storage.state.Journal;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.table.Run;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.TableVersions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** Turns a partition's buffers into segments and takes its checkpoints, while writes go on. */
final class Flusher {
  /** A checkpoint copies buffered rows up to this fraction of the log's limit. */
  private static final int CHECKPOINT_SHARE = 16;

  /** Retired buffers are safe from eviction for this fraction of the wait limit. */
  private static final int GRACE_SHARE = 10;

  private record BufferSize(long tableId, long liveBytes, long retiredBytes) {}

  private record SealedRows(TableSchema table, long pieceId, Batch rows) {}

  private final Resources resources;
  private final SegmentFolder folder;
  private final PartitionState state;
  private final Journal journal;
  private final Lock flushing = new ReentrantLock(true);

  Flusher(Resources resources, SegmentFolder folder, PartitionState state, Journal journal) {
    this.resources = resources;
    this.folder = folder;
    this.state = state;
    this.journal = journal;
  }

  /** Flushes the buffers that have reached their limits, and takes a checkpoint if one is due. */
  void runDue() {
    for (long tableId : state.tableIds()) {
      if (state.inspect(tableId, table -> table.isFlushDue(resources.limits)).orElse(false)) {
        flush(tableId, table -> table.isOpenBufferFull(resources.limits));
      }
    }
    if (isCheckpointDue()) {
      checkpoint();
    }
  }

  boolean isCheckpointDue() {
    return journal.logBytes() >= resources.options.logBytes() || journal.hasNewLogFile();
  }

  /** Flushes every row of the table that has been committed so far. */
  void flush(long tableId) {
    flush(tableId, TableVersions::hasOpenBuffer);
  }

  /** Small buffers are copied into the checkpoint, so that they do not become tiny segments. */
  void checkpoint() {
    List<BufferSize> sizes = new ArrayList<>(bufferSizes());
    sizes.sort(Comparator.comparingLong(BufferSize::liveBytes));
    long kept = 0;
    for (BufferSize size : sizes) {
      kept += size.liveBytes();
      if (kept > resources.options.logBytes() / CHECKPOINT_SHARE) {
        flush(size.tableId());
      }
    }
    journal.checkpoint();
    resources.checkpointCount.increment();
  }

  void offer(Consumer<Reclaimable> offers) {
    for (BufferSize size : bufferSizes()) {
      offers.accept(new Reclaimable(size.liveBytes(), () -> flush(size.tableId())));
      offers.accept(new Reclaimable(size.retiredBytes(), () -> evict(size.tableId())));
    }
  }

  /** Readers usually move on within moments, and the memory then comes back at no cost to them. */
  private void evict(long tableId) {
    if (!state.evictRetiredBuffer(tableId, resources.options.waitLimit().dividedBy(GRACE_SHARE))) {
      WriteMemory.pause();
    }
  }

  private List<BufferSize> bufferSizes() {
    return state.inspectAll(
        table -> new BufferSize(table.schema().id(), table.bufferMemory(), table.retiredMemory()));
  }

  private void flush(long tableId, Function<TableVersions, Boolean> shouldSeal) {
    flushing.lock();
    try {
      // Older buffers first, so that a failing disk does not have ever more of them sealed.
      flushSealed(tableId);
      if (state.inspect(tableId, shouldSeal).orElse(false)) {
        journal.record(new Change.SealBuffer(tableId));
        flushSealed(tableId);
      }
    } finally {
      flushing.unlock();
    }
  }

  private void flushSealed(long tableId) {
    for (SealedRows sealed : state.inspect(tableId, Flusher::sealedRows).orElse(List.of())) {
      Run run = folder.sortAndWrite(sealed.table(), sealed.rows(), resources.limits.segmentRows());
      journal.record(
          new Change.Replace(tableId, List.of(sealed.pieceId()), run.splitFor(sealed.table())));
      resources.flushCount.increment();
    }
  }

  private static List<SealedRows> sealedRows(TableVersions table) {
    return table.sealedBuffers().stream()
        .map(buffer -> new SealedRows(table.schema(), buffer.id(), buffer.rows()))
        .toList();
  }
}
