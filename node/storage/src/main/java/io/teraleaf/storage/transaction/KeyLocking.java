package io.teraleaf.storage.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.table.Container;
import io.teraleaf.storage.table.TableVersion;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Locks the newest rows that have some keys. */
final class KeyLocking {
  private static final int FIRST_READ_ROWS = 16;

  private final PartitionState state;
  private final TableWrites own;
  private final WriteStep step;
  private final IndexSchema index;
  private final Keys keys;
  private final boolean shared;
  private final int limit;
  private @Nullable KeyMatches matches;

  KeyLocking(
      PartitionState state,
      TableWrites own,
      WriteStep step,
      TableSchema table,
      IndexSchema index,
      Batch keys) {
    this.state = state;
    this.own = own;
    this.step = step;
    this.index = index;
    this.keys = Keys.of(table, index, keys);
    shared = index.letsRowsShare(keys.columns().size());
    limit = shared ? KeyMatches.MAX_ROWS : Integer.MAX_VALUE;
  }

  /** See {@link Partition#lockKeys}. {@code now} is a timestamp from before the call. */
  KeyMatches lockAndRead(long now) {
    own.locks.attempt(
        own,
        step,
        () -> {
          try (Reading latest = latest()) {
            KeyProbe probe = lockInOrder(latest);
            if (probe.holder() == null) {
              own.noteKeyed(step.statement(), now);
              matches = read(latest, probe);
            }
            return probe.holder();
          }
        });
    return requireNonNull(matches);
  }

  void lock(LockPolicy policy) {
    own.locks.attempt(
        own,
        step,
        () -> {
          try (Reading latest = latest()) {
            TableWrites holder = lockInOrder(latest).holder();
            if (holder != null && policy == LockPolicy.NOWAIT) {
              throw Conflicts.locked();
            }
            return holder;
          }
        });
  }

  private Reading latest() {
    Reading latest = requireNonNull(state.read(own.locks.tableId, TableVersion.LATEST));
    if (latest.table().index(index.id()).isEmpty()) {
      latest.close();
      throw PartitionState.tableChanged();
    }
    return latest;
  }

  /**
   * Stops at the first key that is held, so that writers with keys in one order do not deadlock.
   */
  private KeyProbe lockInOrder(Reading latest) {
    KeyProbe probe = new KeyProbe(own, latest, index, keys, limit);
    for (int row = 0; row < probe.foundKeys.size(); row++) {
      if (probe.foundKeys.getInt(row) < probe.firstHeld()) {
        own.locked.add(probe.foundAddresses.getLong(row));
      }
    }
    return probe;
  }

  private KeyMatches read(Reading latest, KeyProbe probe) {
    TableSchema table = latest.table();
    long[] current = probe.foundAddresses.toLongArray();
    LongArrayList addresses =
        LongArrayList.wrap(
            step.snapshot() == WriteStep.NO_SNAPSHOT
                ? current.clone()
                : probe.addressesAt(state, step.snapshot()));
    BatchBuilder rows = new BatchBuilder(table.types(), current.length);
    readSome(current, rows, part -> latest.version().read(part, part.length));
    own.rows.match(
        table,
        index,
        keys,
        (key, chunk, address) -> {
          if (addresses.size() < limit && !own.deletes.all().contains(address)) {
            chunk.noteMatch(step.step());
            probe.foundKeys.add(key);
            addresses.add(address);
          }
        });
    long[] all = addresses.toLongArray();
    if (all.length > current.length && rows.size() == current.length) {
      readSome(
          Arrays.copyOfRange(all, current.length, all.length),
          rows,
          part ->
              Container.read(
                  table,
                  part,
                  part.length,
                  id -> requireNonNull(own.rows.chunkOf(id)).container()));
    }
    return new KeyMatches(
        probe.foundKeys.toIntArray(),
        all,
        rows.build(),
        rows.size() == all.length && all.length < limit);
  }

  /** Reads all rows of unique keys, and of shared ones the first that are not too many bytes. */
  private void readSome(long[] addresses, BatchBuilder rows, Function<long[], Batch> reader) {
    long bytes = 0;
    for (int from = 0, to; from < addresses.length && bytes < KeyMatches.MAX_BYTES; from = to) {
      to = shared ? Math.min(addresses.length, 2 * from + FIRST_READ_ROWS) : addresses.length;
      Batch part =
          reader.apply(
              to - from == addresses.length ? addresses : Arrays.copyOfRange(addresses, from, to));
      rows.append(part);
      bytes += shared ? part.sizeBytes() : 0;
    }
  }
}
