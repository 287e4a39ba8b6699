package io.teraleaf.storage.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.storage.index.Keys;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.table.TableVersion;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Tells for some keys whether the newest rows have them, once no other writer can change the answer
 * by committing. It locks nothing.
 */
final class KeySearch implements TableLocks.Attempt {
  private final PartitionState state;
  private final TableWrites own;
  private final IndexSchema index;
  private final Keys keys;
  private final boolean[] found;
  private final @Nullable TableWrites[] holders;

  KeySearch(PartitionState state, TableWrites own, IndexSchema index, Keys keys) {
    this.state = state;
    this.own = own;
    this.index = index;
    this.keys = keys;
    found = new boolean[keys.size()];
    holders = new TableWrites[keys.size()];
  }

  /** See {@link Partition#findKeys}. */
  boolean[] find(WriteStep step) {
    own.locks.attempt(own, step, this);
    return found;
  }

  @Override
  public @Nullable TableWrites run() {
    Arrays.fill(found, false);
    Arrays.fill(holders, null);
    try (Reading latest = requireNonNull(state.read(own.locks.tableId, TableVersion.LATEST))) {
      if (latest.table().index(index.id()).isEmpty()) {
        throw PartitionState.tableChanged();
      }
      for (TableWrites writer : own.locks.writers()) {
        writer.rows.match(
            latest.table(), index, keys, (key, _, address) -> noteAdded(writer, key, address));
      }
      latest.version().match(index, keys, this::noteCommitted);
    }
    for (int key = 0; key < found.length; key++) {
      if (!found[key] && holders[key] != null) {
        return holders[key];
      }
    }
    return null;
  }

  private void noteAdded(TableWrites writer, int key, long address) {
    if (writer == own) {
      found[key] |= !own.deletes.all().contains(address);
    } else if (!writer.deletes.isUndone(address)) {
      holders[key] = writer;
    }
  }

  private void noteCommitted(int key, long address) {
    if (!found[key] && !own.deletes.all().contains(address)) {
      TableWrites holder = own.locks.holderOf(address, own);
      if (holder == null) {
        found[key] = true;
      } else {
        holders[key] = holder;
      }
    }
  }
}
