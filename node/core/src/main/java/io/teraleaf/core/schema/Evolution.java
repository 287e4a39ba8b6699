package io.teraleaf.core.schema;

import org.jspecify.annotations.Nullable;

/**
 * What ALTER TABLE has done to a table, and is doing to it.
 *
 * @param revision rises with each ALTER TABLE; a statement bound to an earlier one is bound again
 * @param frozen whether transactions that have not yet written to the table must wait; this ends
 *     with the table's claim
 * @param readableFrom snapshots before this timestamp lack rows, or have some that no longer fit
 * @param counter the id of the AUTO_INCREMENT counter; 0 for the table's own
 */
public record Evolution(
    int revision,
    boolean frozen,
    long readableFrom,
    long counter,
    StoredColumns columns,
    @Nullable ChangeLog log) {
  public static final Evolution NONE =
      new Evolution(0, false, 0, 0, StoredColumns.AS_DECLARED, null);

  public Evolution next() {
    return new Evolution(revision + 1, frozen, readableFrom, counter, columns, null);
  }

  public Evolution withColumns(StoredColumns changed) {
    return new Evolution(revision, frozen, readableFrom, counter, changed, log);
  }

  public Evolution withFrozen(boolean changed) {
    return new Evolution(revision, changed, readableFrom, counter, columns, log);
  }

  public Evolution withReadableFrom(long timestamp) {
    return new Evolution(revision, frozen, timestamp, counter, columns, log);
  }

  public Evolution withCounter(long changed) {
    return new Evolution(revision, frozen, readableFrom, changed, columns, log);
  }

  public Evolution withLog(@Nullable ChangeLog changed) {
    return new Evolution(revision, frozen, readableFrom, counter, columns, changed);
  }
}
