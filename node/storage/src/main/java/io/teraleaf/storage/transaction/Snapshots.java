package io.teraleaf.storage.transaction;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.state.Undecided;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.SegmentFolder;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.SnapshotBuilder;
import io.teraleaf.storage.table.TableSnapshot;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a partition's snapshots: what has been committed, with the reader's own changes. */
public final class Snapshots {
  private static final RowSet NOTHING = new RowSet();
  private static final int KEYS_AT_ONCE = 16_384;

  private final SegmentFolder folder;
  private final PartitionState state;
  private final Transactions transactions;
  private final Duration waitLimit;

  public Snapshots(
      SegmentFolder folder, PartitionState state, Transactions transactions, Duration waitLimit) {
    this.folder = folder;
    this.state = state;
    this.transactions = transactions;
    this.waitLimit = waitLimit;
  }

  public TableSnapshot take(long tableId, ReadView view, @Nullable Seek seek) {
    Reading reading =
        seek == null ? decided(tableId, view.timestamp()) : state.read(tableId, view.timestamp());
    TableSnapshot snapshot = collect(reading, view, seek);
    if (reading == null || seek == null || reading.undecided().isEmpty()) {
      return snapshot;
    }
    List<Undecided> touching = new ArrayList<>();
    for (Undecided transaction : reading.undecided()) {
      if (transaction.touches(reading.table(), seek, snapshot)) {
        touching.add(transaction);
      }
    }
    if (touching.isEmpty()) {
      return snapshot;
    }
    snapshot.close();
    // No transaction can become undecided at this timestamp any more, so this ends.
    state.await(touching, deadline());
    return take(tableId, view, seek);
  }

  /** See {@link Partition#verifyUnique}. */
  public void verifyUnique(long tableId, IndexSchema index, Runnable checkAlive) {
    long timestamp = state.pin();
    try {
      Reading reading = decided(tableId, timestamp);
      if (reading == null) {
        return;
      }
      try (TableSnapshot rows = collect(reading, ReadView.at(timestamp), null)) {
        if (reading.table().index(index.id()).isEmpty()) {
          throw PartitionState.tableChanged();
        }
        forEachBatch(
            rows,
            index.columns(),
            keys -> {
              checkAlive.run();
              requireAtMostOnce(reading, index, keys);
            });
      }
    } finally {
      state.unpin(timestamp);
    }
  }

  /** Takes over the reading. */
  private TableSnapshot collect(@Nullable Reading reading, ReadView view, @Nullable Seek seek) {
    if (reading == null) {
      return new SnapshotBuilder(folder, null);
    }
    SnapshotBuilder snapshot = new SnapshotBuilder(folder, reading.version());
    try {
      PartitionTransaction transaction = transactions.find(view.transactionId());
      long tableId = reading.table().id();
      TableWrites own =
          transaction == null ? null : transaction.readableWrites(tableId, view.statement());
      if (own == null) {
        reading.version().collect(seek, NOTHING, snapshot);
      } else {
        own.locks.run(() -> {
          // An abort that came in between has emptied the transaction.
          own.transaction.readableWrites(tableId, view.statement());
          RowSet deleted = own.deletes.before(view.statement());
          reading.version().collect(seek, deleted, snapshot);
          own.rows.collect(reading.table(), seek, view.statement(), deleted, snapshot);
        });
      }
      return snapshot;
    } catch (RuntimeException | Error e) {
      snapshot.close();
      throw e;
    }
  }

  private @Nullable Reading decided(long tableId, long timestamp) {
    Reading reading = state.read(tableId, timestamp);
    while (reading != null && !reading.undecided().isEmpty()) {
      reading.close();
      state.await(reading.undecided(), deadline());
      reading = state.read(tableId, timestamp);
    }
    return reading;
  }

  private long deadline() {
    return System.nanoTime() + waitLimit.toNanos();
  }

  /** Includes the deleted rows of segments. */
  private static void forEachBatch(
      TableSnapshot rows, List<Integer> columns, Consumer<Batch> action) {
    for (SegmentRows shown : rows.segments()) {
      Segment segment = shown.segment();
      for (int from = 0; from < segment.rowCount(); from += KEYS_AT_ONCE) {
        int count = Math.min(KEYS_AT_ONCE, segment.rowCount() - from);
        List<ColumnVector> vectors = new ArrayList<>();
        for (int column : columns) {
          vectors.add(segment.column(column).data().read(Kernels.best(), from, count));
        }
        action.accept(new Batch(vectors, count));
      }
    }
    for (MemoryRows memory : rows.memoryRows()) {
      for (int from = 0; from < memory.slots(); from += KEYS_AT_ONCE) {
        action.accept(memory.read(columns, from, Math.min(KEYS_AT_ONCE, memory.slots() - from)));
      }
    }
  }

  private static void requireAtMostOnce(Reading reading, IndexSchema index, Batch keys) {
    boolean[] seen = new boolean[keys.size()];
    reading
        .version()
        .match(
            index,
            new Keys(keys, reading.table().typesOf(index.columns())),
            (key, _) -> {
              if (seen[key]) {
                throw Conflicts.duplicate(reading.table(), index, keys, key);
              }
              seen[key] = true;
            });
  }
}
