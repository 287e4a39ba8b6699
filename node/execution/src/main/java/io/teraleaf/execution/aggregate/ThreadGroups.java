package io.teraleaf.execution.aggregate;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One thread's table of groups, which sheds them when it outgrows the cache or the budget. If a
 * full table has met few keys twice, the following rows go past it.
 */
final class ThreadGroups {
  private static final int FIRST_LIMIT_GROUPS = 1 << 17;
  private static final int MAX_GROUPS = 1 << 20;
  private static final long MAX_BYTES = 128 << 20;

  /** Evenly spread keys reach this many lookups a group when the table has a quarter of them. */
  private static final double LOOKUPS_WORTH_GROWING = 1.15;

  private static final double LOOKUPS_WORTH_HASHING = 1.5;

  /** Rows go past for this many times as long as they were tried, and twice that each time. */
  private static final int FIRST_PATIENCE = 32;

  private static final int MAX_PATIENCE = 1024;

  private final GroupSchema schema;
  private final MemoryBudget memory;
  private final Supplier<Overflow> newOverflow;
  private @Nullable Overflow overflow;
  private Groups groups;
  private long chargedBytes;
  private int limitGroups = FIRST_LIMIT_GROUPS;
  private long rowsTried;
  private long rowsToPass;
  private int patience = FIRST_PATIENCE;

  ThreadGroups(GroupSchema schema, MemoryBudget memory, Supplier<Overflow> newOverflow) {
    this.schema = schema;
    this.memory = memory;
    this.newOverflow = newOverflow;
    groups = new Groups(schema, 0);
  }

  /** The table of the moment. Whoever adds to it directly then calls {@link #settle}. */
  Groups groups() {
    return groups;
  }

  boolean hasOverflowed() {
    return overflow != null;
  }

  void add(Batch rows, RowShape shape) {
    if (rowsToPass > 0) {
      rowsToPass -= rows.size();
      overflow().takeRows(rows, shape);
      return;
    }
    groups.add(rows, shape);
    rowsTried += rows.size();
    if (groups.size() > limitGroups && hasLookups(LOOKUPS_WORTH_GROWING)) {
      limitGroups *= 2;
    }
    if (groups.size() > limitGroups || !charge()) {
      if (!hasLookups(LOOKUPS_WORTH_HASHING)) {
        rowsToPass = patience * rowsTried;
        patience = Math.min(2 * patience, MAX_PATIENCE);
      }
      shed();
    }
  }

  private boolean hasLookups(double perGroup) {
    return (double) groups.lookups() >= perGroup * groups.size();
  }

  /** Charges the table's growth, or replaces it with an empty one. */
  void settle() {
    if (!charge()) {
      shed();
    }
  }

  private boolean charge() {
    long bytes = groups.retainedBytes();
    if (bytes <= chargedBytes) {
      return groups.size() <= MAX_GROUPS;
    }
    if (schema.keyCount() == 0) {
      memory.reserve(bytes - chargedBytes);
    } else if (groups.size() > MAX_GROUPS
        || bytes > MAX_BYTES
        || !memory.tryGrow(bytes - chargedBytes)) {
      return false;
    }
    chargedBytes = bytes;
    return true;
  }

  /** Takes in all of another thread's groups. */
  void absorb(ThreadGroups other) {
    RowShape partials = RowShape.ofPartials(schema);
    other
        .take()
        .partials()
        .forEach(batch -> {
          groups.merge(batch, partials);
          settle();
        });
  }

  /** Moves all that is left to the overflow. */
  void finish() {
    shed();
    overflow().finish();
  }

  private void shed() {
    overflow().takeGroups(take());
  }

  private Groups take() {
    Groups taken = groups;
    groups = new Groups(schema, 0);
    memory.release(chargedBytes);
    chargedBytes = 0;
    rowsTried = 0;
    limitGroups = FIRST_LIMIT_GROUPS;
    return taken;
  }

  private Overflow overflow() {
    overflow = overflow == null ? newOverflow.get() : overflow;
    return overflow;
  }
}
