package io.teraleaf.storage.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.table.Addresses;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Looks for some keys among a table's newest committed rows and those of its other writers. It is
 * made and used within one hold of the latch, during which no writer comes or goes.
 */
final class KeyProbe {
  /** The committed rows that have the keys and that the asker has not deleted. */
  final IntArrayList foundKeys = new IntArrayList(0);

  final LongArrayList foundAddresses = new LongArrayList(0);

  private final TableWrites own;
  private final Reading latest;
  private final IndexSchema index;
  private final Keys keys;
  private @Nullable TableWrites holder;
  private int firstHeld = Integer.MAX_VALUE;

  /** It finds no more than {@code limit} rows. */
  KeyProbe(TableWrites own, Reading latest, IndexSchema index, Keys keys, int limit) {
    this.own = own;
    this.latest = latest;
    this.index = index;
    this.keys = keys;
    for (TableWrites other : own.locks.writers()) {
      if (other != own) {
        other.rows.match(
            latest.table(),
            index,
            keys,
            (key, _, address) -> {
              if (!other.deletes.isUndone(address)) {
                noteHeld(key, other);
              }
            });
      }
    }
    latest
        .version()
        .match(
            index,
            keys,
            (key, address) -> {
              if (foundKeys.size() < limit && !own.deletes.all().contains(address)) {
                TableWrites other = own.locks.holderOf(address, own);
                if (other != null) {
                  noteHeld(key, other);
                } else {
                  foundKeys.add(key);
                  foundAddresses.add(address);
                }
              }
            });
  }

  /** The writer that holds the first key that any does. */
  @Nullable TableWrites holder() {
    return holder;
  }

  /** The first key that another writer holds, or {@code Integer.MAX_VALUE}. */
  int firstHeld() {
    return firstHeld;
  }

  /**
   * Gives the addresses that a snapshot knows the found rows by, so that their deletion hides them
   * from it.
   *
   * @throws SqlException {@code WRITE_CONFLICT} unless it shows the same rows for the keys
   */
  long[] addressesAt(PartitionState state, long snapshot) {
    Long2LongOpenHashMap known = new Long2LongOpenHashMap();
    try (Reading then = requireNonNull(state.read(latest.table().id(), snapshot))) {
      then.version()
          .match(
              index,
              keys,
              (_, address) -> {
                if (!own.deletes.all().contains(address)) {
                  long current = own.locks.forwardings.resolve(address);
                  if (current == Addresses.GONE || !latest.version().shows(current)) {
                    throw Conflicts.changed(latest.table());
                  }
                  known.put(current, address);
                }
              });
    }
    long[] addresses = foundAddresses.toLongArray();
    for (int row = 0; row < addresses.length; row++) {
      if (!known.containsKey(addresses[row])) {
        throw Conflicts.changed(latest.table());
      }
      addresses[row] = known.get(addresses[row]);
    }
    return addresses;
  }

  private void noteHeld(int key, TableWrites other) {
    if (key < firstHeld) {
      firstHeld = key;
      holder = other;
    }
  }
}
