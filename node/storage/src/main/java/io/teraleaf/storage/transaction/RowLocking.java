package io.teraleaf.storage.transaction;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.LockPolicy;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.storage.state.PartitionState;
import io.teraleaf.storage.state.Reading;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.TableVersion;
import org.jspecify.annotations.Nullable;

/** Locks, and perhaps deletes, the rows at some addresses, in the order given. */
final class RowLocking {
  private final PartitionState state;
  private final TableWrites own;
  private final WriteStep step;
  private final LockPolicy policy;
  private final boolean deleting;
  private final long[] addresses;
  private final boolean[] locked;
  private int next;
  private boolean conflict;

  /** A unique key by which to find the successors of changed rows, and their values of it. */
  private @Nullable IndexSchema identity;

  private @Nullable BatchBuilder changedKeys;

  RowLocking(
      PartitionState state,
      TableWrites own,
      WriteStep step,
      long[] addresses,
      LockPolicy policy,
      boolean deleting) {
    this.state = state;
    this.own = own;
    this.step = step;
    this.addresses = addresses;
    this.policy = policy;
    this.deleting = deleting;
    locked = new boolean[addresses.length];
  }

  /** See {@link Partition#lock}. */
  boolean[] run(TableSchema table) {
    own.locks.attempt(own, step, this::lockTheRest);
    if (!conflict) {
      return locked;
    }
    if (identity != null && changedKeys != null) {
      new KeyLocking(state, own, step, table, identity, changedKeys.build()).lock(policy);
    }
    throw Conflicts.changed(table);
  }

  private @Nullable TableWrites lockTheRest() {
    try (Reading latest = requireNonNull(state.read(own.locks.tableId, TableVersion.LATEST))) {
      for (; next < addresses.length; next++) {
        TableWrites holder = lock(latest, addresses[next]);
        if (holder != null && policy == LockPolicy.WAIT) {
          return holder;
        }
        if (holder != null && policy == LockPolicy.NOWAIT) {
          throw Conflicts.locked();
        }
      }
      return null;
    }
  }

  private @Nullable TableWrites lock(Reading latest, long address) {
    Chunk chunk = own.rows.chunkOf(Addresses.container(address));
    if (chunk != null) {
      locked[next] = true;
      if (deleting) {
        own.deletes.add(chunk.resolve(address), step.step());
      }
      return null;
    }
    Forwardings forwardings = own.locks.forwardings;
    long current = forwardings.resolve(address);
    TableWrites holder = current == Addresses.GONE ? null : own.locks.holderOf(current, own);
    if (holder != null) {
      return holder;
    }
    if (current == Addresses.GONE || !latest.version().shows(current)) {
      noteChanged(latest, current);
      return null;
    }
    locked[next] = true;
    own.locked.add(current);
    if (deleting) {
      for (long former = address; former != current; former = forwardings.next(former)) {
        own.deletes.add(former, step.step());
      }
      own.deletes.add(current, step.step());
    }
    return null;
  }

  private void noteChanged(Reading latest, long address) {
    boolean canRetry = step.snapshot() == WriteStep.NO_SNAPSHOT;
    if (canRetry && policy == LockPolicy.SKIP_LOCKED) {
      // It has been locked since the statement began, which is as good a reason to skip it.
      return;
    }
    if (!conflict && canRetry) {
      identity =
          latest.table().indexes().stream().filter(IndexSchema::isUnique).findFirst().orElse(null);
    }
    conflict = true;
    if (identity == null || address == Addresses.GONE) {
      return;
    }
    Batch key = latest.version().readEvenIfDeleted(address, identity.columns());
    if (key != null) {
      if (changedKeys == null) {
        changedKeys = new BatchBuilder(latest.table().typesOf(identity.columns()), 1);
      }
      changedKeys.append(key);
    }
  }
}
