package io.teraleaf.server.write;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.core.vector.ColumnVector;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Of the rows of a join, whose last column has row ids, the first with each id that is not NULL.
 */
final class FirstMatches implements BatchStream {
  /** An entry of a map that has just grown. */
  private static final int BYTES_PER_WORD = 48;

  private final BatchStream source;
  private final MemoryBudget memory;

  /** By partition, the words of a bitmap of addresses. */
  private final Map<Integer, Long2LongOpenHashMap> seen = new HashMap<>();

  private long words;

  FirstMatches(BatchStream source, MemoryBudget memory) {
    this.source = source;
    this.memory = memory;
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch = source.next(); batch != null; batch = source.next()) {
      ColumnVector ids = batch.columns().getLast();
      int[] kept = new int[batch.size()];
      int count = 0;
      for (int row = 0; row < kept.length; row++) {
        if (!ids.isNull(row) && isNew(RowIds.partition(ids, row), RowIds.address(ids, row))) {
          kept[count++] = row;
        }
      }
      memory.resize(words * BYTES_PER_WORD);
      if (count > 0) {
        return count == kept.length ? batch : batch.gather(kept, count);
      }
    }
    return null;
  }

  private boolean isNew(int partition, long address) {
    Long2LongOpenHashMap bitmap = seen.computeIfAbsent(partition, _ -> new Long2LongOpenHashMap());
    long index = address >>> 6;
    long bit = 1L << (address & 63);
    long word = bitmap.get(index);
    words += word == 0 ? 1 : 0;
    bitmap.put(index, word | bit);
    return (word & bit) == 0;
  }

  @Override
  public void close() {
    memory.close();
    source.close();
  }
}
