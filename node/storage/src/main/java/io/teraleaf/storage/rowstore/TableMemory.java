package io.teraleaf.storage.rowstore;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.TableSchema;

/**
 * A table's charge to the budget. Committed rows cannot be refused, so what the budget lacks is a
 * debt, which is paid when there is room and keeps new rows out until then. Not safe for threads.
 */
final class TableMemory {
  private final MemoryBudget budget;
  private long usedBytes;
  private long chargedBytes;
  private long addedRawBytes;
  private long addedBytes;

  TableMemory(MemoryBudget budget) {
    this.budget = budget;
  }

  void resize(long bytes) {
    usedBytes = bytes;
    if (bytes < chargedBytes) {
      budget.release(chargedBytes - bytes);
      chargedBytes = bytes;
    } else if (bytes > chargedBytes) {
      // Taking what is left tells the other tables that the budget is full.
      long wanted = Math.min(bytes - chargedBytes, budget.limitBytes() - budget.usedBytes());
      chargedBytes += budget.tryReserve(wanted) ? wanted : 0;
    }
  }

  /** Notes that the table has grown to a size by taking rows of {@code rawBytes} as vectors. */
  void grow(long bytes, long rawBytes) {
    addedRawBytes += rawBytes;
    addedBytes += bytes - usedBytes;
    resize(bytes);
  }

  boolean hasRoomFor(long rawBytes) {
    resize(usedBytes);
    long needed = needed(rawBytes);
    boolean granted = budget.tryReserve(needed);
    if (granted) {
      budget.release(needed);
    }
    return granted;
  }

  SqlException full(TableSchema table, long rawBytes) {
    long taken = budget.usedBytes();
    String cause =
        needed(rawBytes) > budget.limitBytes() - taken
            ? "rowstore tables have taken %d of the %d bytes that this node allows them"
                .formatted(taken, budget.limitBytes())
            : "running statements hold the memory that rowstore tables share with them";
    return new SqlException(
        ErrorCode.TABLE_FULL,
        "The table '%s' is full: it needs %d more bytes, but %s"
            .formatted(table.name(), needed(rawBytes), cause));
  }

  /** Judges by the room that the rows so far have taken, once there are enough of them. */
  private long needed(long rawBytes) {
    double ratio = addedRawBytes < Page.MAX_BYTES ? 1 : (double) addedBytes / addedRawBytes;
    return usedBytes - chargedBytes + Math.max(1, (long) (rawBytes * ratio));
  }
}
