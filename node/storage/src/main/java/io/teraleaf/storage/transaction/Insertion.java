package io.teraleaf.storage.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.table.TableVersion;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds one batch to a transaction's rows, once none of its unique keys is taken or in doubt. */
final class Insertion implements TableLocks.Attempt {
  /** Keys are checked under the latch, so in pieces of at most this many. */
  private static final int MAX_CHECKED_ROWS = 16_384;

  private record Key(IndexSchema index, Keys values) {}

  private final PartitionState state;
  private final TableWrites own;
  private final WriteStep step;
  private final TableSchema table;
  private final Batch rows;
  private final long bytes;
  private final List<Key> keys = new ArrayList<>(1);
  private final List<Chunk> full = new ArrayList<>(0);
  private long takenBytes;

  private Insertion(
      PartitionState state, TableWrites own, WriteStep step, TableSchema table, Batch rows) {
    this.state = state;
    this.own = own;
    this.step = step;
    this.table = table;
    this.rows = rows;
    bytes = rows.sizeBytes();
    for (IndexSchema index : table.indexes()) {
      if (index.isEnforced() && table.isLocal(index)) {
        keys.add(
            new Key(index, new Keys(rows.select(index.columns()), table.typesOf(index.columns()))));
      }
    }
  }

  static void append(
      Staging staging,
      PartitionState state,
      TableWrites own,
      WriteStep step,
      TableSchema table,
      Batch rows) {
    Insertion insertion = new Insertion(state, own, step, table, rows);
    if (rows.size() > 1
        && (insertion.bytes > staging.limits().segmentBytes() / 4
            || (rows.size() > MAX_CHECKED_ROWS && !insertion.keys.isEmpty()))) {
      int half = rows.size() / 2;
      append(staging, state, own, step, table, rows.slice(0, half));
      append(staging, state, own, step, table, rows.slice(half, rows.size() - half));
      return;
    }
    long reserved = Chunk.CHARGE_FACTOR * insertion.bytes;
    staging.memory().reserve(reserved, staging.checkAlive());
    try {
      own.locks.attempt(own, step, insertion);
    } finally {
      if (reserved > insertion.takenBytes) {
        staging.memory().release(reserved - insertion.takenBytes);
      }
    }
    insertion.full.forEach(own::spill);
  }

  @Override
  public @Nullable TableWrites run() {
    TableSchema current = table;
    if (!keys.isEmpty()) {
      try (Reading latest = requireNonNull(state.read(table.id(), TableVersion.LATEST))) {
        current = latest.table();
        if (current.version() != table.version()) {
          keys.removeIf(key -> latest.table().index(key.index().id()).isEmpty());
        }
        for (Key key : keys) {
          TableWrites holder = check(latest, key);
          if (holder != null) {
            return holder;
          }
        }
      }
    }
    if (table.options().rowstore()) {
      state.requireRoom(table.id(), own.rows.rawBytes() + bytes);
    }
    takenBytes = own.rows.add(step, current, rows, bytes, full);
    if (!own.rows.isSingleRow()) {
      for (Key key : keys) {
        requireOnceInOwnRows(current, key);
      }
    }
    return null;
  }

  private @Nullable TableWrites check(Reading latest, Key key) {
    KeyProbe probe = new KeyProbe(own, latest, key.index(), key.values(), Integer.MAX_VALUE);
    if (!probe.foundKeys.isEmpty()) {
      int first = probe.foundKeys.intStream().min().orElseThrow();
      if (first < probe.firstHeld()) {
        throw Conflicts.duplicate(table, key.index(), key.values().values(), first);
      }
    }
    if (probe.holder() == null && step.snapshot() != WriteStep.NO_SNAPSHOT) {
      // A row that is gone but still in the snapshot would be seen next to the new one.
      probe.addressesAt(state, step.snapshot());
    }
    return probe.holder();
  }

  private void requireOnceInOwnRows(TableSchema current, Key key) {
    boolean[] seen = new boolean[rows.size()];
    own.rows.match(
        current,
        key.index(),
        key.values(),
        (row, _, address) -> {
          if (!own.deletes.all().contains(address)) {
            if (seen[row]) {
              throw Conflicts.duplicate(table, key.index(), key.values().values(), row);
            }
            seen[row] = true;
          }
        });
  }
}
