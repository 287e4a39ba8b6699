package io.teraleaf.storage.transaction;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.memory.Reclaimable;
import io.teraleaf.storage.state.Write;
import io.teraleaf.storage.table.Forwarding;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.Run;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one transaction has added, deleted and locked in one table. The table's latch guards it. */
final class TableWrites {
  final PartitionTransaction transaction;
  final TableLocks locks;
  final OwnDeletes deletes;
  final OwnRows rows;

  /** Committed rows, by their newest addresses. */
  final RowSet locked = new RowSet();

  private final Staging staging;
  private int keyedStatement;
  private long keyedSince = Long.MAX_VALUE;

  TableWrites(PartitionTransaction transaction, TableLocks locks, Staging staging) {
    this.transaction = transaction;
    this.locks = locks;
    this.staging = staging;
    deletes = new OwnDeletes(staging.memory());
    rows = new OwnRows(staging, deletes);
  }

  /** Notes that a statement holds addresses which come from no snapshot. */
  void noteKeyed(int statement, long timestamp) {
    if (keyedStatement != statement) {
      keyedStatement = statement;
      keyedSince = timestamp;
    }
  }

  /** Rows that have moved since this timestamp must still be found by their old addresses. */
  long keyedSince() {
    return keyedStatement == transaction.statement() ? keyedSince : Long.MAX_VALUE;
  }

  void forward(Forwarding forwarding) {
    RowSet moved = forwarding.forward(locked);
    locked.removeContainers(forwarding.sources()::contains);
    locked.addAll(moved);
    deletes.forward(forwarding);
  }

  void undoFrom(int step) {
    deletes.undoFrom(step);
    rows.undoFrom(step);
  }

  /** Adds its changes for a commit or prepare, which takes over a reference to each file. */
  void handOver(List<Write> writes) {
    RowSet committed = deletes.all().only(container -> rows.chunkOf(container) == null);
    if (!committed.isEmpty()) {
      writes.add(new Write.Deletes(locks.tableId, committed));
    }
    for (Chunk chunk : rows.chunks()) {
      Write write = chunk.handOver(deletes.all());
      if (write != null) {
        writes.add(write);
      }
    }
  }

  /** Takes back a change of a transaction that recovery has found prepared. */
  void restore(TableSchema table, Write write) {
    if (write instanceof Write.Deletes deleted) {
      locked.addAll(deleted.rows());
      return;
    }
    rows.addPrepared(table, write);
    if (write instanceof Write.Segments segments) {
      segments.dead().forEach(deletes::addUndone);
    }
  }

  /**
   * Writes a chunk as a segment, or waits for whoever does. A failure leaves it in memory. Call it
   * without the latch.
   */
  void spill(Chunk chunk) {
    chunk.spilling.lock();
    try {
      Optional<Batch> batch =
          locks.get(() -> {
            chunk.seal();
            return chunk.isInMemory() && !rows.isBroken()
                ? Optional.of(chunk.rows())
                : Optional.empty();
          });
      if (batch.isEmpty()) {
        return;
      }
      staging.onBulkWrite().run();
      AtomicReference<int @Nullable []> order = new AtomicReference<>();
      Run run =
          staging
              .folder()
              .sortAndWrite(chunk.table(), batch.get(), staging.limits().segmentRows(), order::set);
      locks.run(() -> {
        if (chunk.isInMemory()) {
          rows.spilled(chunk, run, order.get(), transaction.statement(), transaction.step());
        } else {
          run.discard();
        }
      });
      staging.folder().sweep();
    } finally {
      chunk.spilling.unlock();
    }
  }

  void offer(Consumer<Reclaimable> offers) {
    locks.run(() -> {
      for (Chunk chunk : rows.chunks()) {
        if (chunk.isInMemory() && !rows.isBroken()) {
          offers.accept(new Reclaimable(chunk.chargedBytes(), () -> spill(chunk)));
        }
      }
    });
  }

  void free() {
    rows.free();
    deletes.free();
  }
}
