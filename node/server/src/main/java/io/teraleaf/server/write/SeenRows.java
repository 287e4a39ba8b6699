package io.teraleaf.server.write;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.HashMap;
import java.util.Map;

/** A set of row ids, whose room is charged to a budget until that is closed. */
final class SeenRows {
  /** An entry of a map that has just grown. */
  private static final int BYTES_PER_WORD = 48;

  private final MemoryBudget memory;

  /** By partition, the words of a bitmap of addresses. */
  private final Map<Integer, Long2LongOpenHashMap> seen = new HashMap<>();

  private long unchargedWords;

  SeenRows(MemoryBudget memory) {
    this.memory = memory;
  }

  /** Adds the ids in the last column, and gives the rows whose ids are new and not NULL. */
  Batch keepNew(Batch rows) {
    ColumnVector ids = rows.columns().getLast();
    int[] kept = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < kept.length; row++) {
      if (!ids.isNull(row) && add(RowIds.partition(ids, row), RowIds.address(ids, row))) {
        kept[count++] = row;
      }
    }
    memory.reserve(unchargedWords * BYTES_PER_WORD);
    unchargedWords = 0;
    return count == kept.length ? rows : rows.gather(kept, count);
  }

  /** None of the ids is NULL. */
  boolean hasAny(ColumnVector ids) {
    for (int row = 0; row < ids.size(); row++) {
      long address = RowIds.address(ids, row);
      if ((bitmap(RowIds.partition(ids, row)).get(address >>> 6) & bit(address)) != 0) {
        return true;
      }
    }
    return false;
  }

  private boolean add(int partition, long address) {
    Long2LongOpenHashMap bitmap = bitmap(partition);
    long word = bitmap.get(address >>> 6);
    unchargedWords += word == 0 ? 1 : 0;
    bitmap.put(address >>> 6, word | bit(address));
    return (word & bit(address)) == 0;
  }

  private Long2LongOpenHashMap bitmap(int partition) {
    return seen.computeIfAbsent(partition, _ -> new Long2LongOpenHashMap());
  }

  private static long bit(long address) {
    return 1L << (address & 63);
  }
}
