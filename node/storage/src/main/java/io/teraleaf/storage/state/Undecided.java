package io.teraleaf.storage.state;

import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.Addresses;
import io.teraleaf.storage.table.MemoryRows;
import io.teraleaf.storage.table.Positions;
import io.teraleaf.storage.table.RowSet;
import io.teraleaf.storage.table.SegmentRows;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.Arrays;
import java.util.List;

/** A transaction that may still commit these writes, at this timestamp or later. */
public record Undecided(long transactionId, long timestamp, List<Write> writes) {
  /** Beyond this many comparisons, waiting is the cheaper way. */
  private static final int MAX_COMPARISONS = 4096;

  boolean concerns(long tableId, long readerTimestamp) {
    if (timestamp <= readerTimestamp) {
      for (Write write : writes) {
        if (write.tableId() == tableId) {
          return true;
        }
      }
    }
    return false;
  }

  /** Whether its commit could change the rows that a seek has found. */
  public boolean touches(TableSchema table, Seek seek, TableSnapshot found) {
    for (Write write : writes) {
      if (write.tableId() == table.id()
          && switch (write) {
            case Write.Rows added -> isInRange(table, seek, table.stored().padded(added.rows()));
            case Write.Segments _ -> true;
            case Write.Deletes deleted -> showsAny(found, deleted.rows());
          }) {
        return true;
      }
    }
    return false;
  }

  private static boolean isInRange(TableSchema table, Seek seek, Batch rows) {
    if ((long) rows.size() * seek.ranges().size() > MAX_COMPARISONS) {
      return true;
    }
    for (KeyRange range : seek.ranges()) {
      for (int row = 0; row < rows.size(); row++) {
        if (range.contains(table, seek.columns(), rows, row)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean showsAny(TableSnapshot found, RowSet rows) {
    for (SegmentRows segment : found.segments()) {
      Positions deleted = rows.in(Addresses.container(segment.firstAddress()));
      int[] picked = segment.picked();
      if (deleted != null
          && (picked == null || Arrays.stream(picked).anyMatch(deleted::contains))) {
        return true;
      }
    }
    for (MemoryRows memory : found.memoryRows()) {
      if (memory.slots() > MAX_COMPARISONS) {
        return true;
      }
      Batch shown = memory.read(List.of(RowIds.COLUMN), 0, memory.slots());
      long[] addresses = ((LongVector) shown.column(0)).values();
      if (Arrays.stream(addresses, 0, shown.size()).anyMatch(rows::contains)) {
        return true;
      }
    }
    return false;
  }
}
