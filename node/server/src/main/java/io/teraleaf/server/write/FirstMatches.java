package io.teraleaf.server.write;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchStream;
import org.jspecify.annotations.Nullable;

/**
 * Of the rows of a join, whose last column has row ids, the first with each id that is not NULL.
 */
final class FirstMatches implements BatchStream {
  private final BatchStream source;
  private final MemoryBudget memory;
  private final SeenRows seen;

  FirstMatches(BatchStream source, MemoryBudget memory) {
    this.source = source;
    this.memory = memory;
    seen = new SeenRows(memory);
  }

  @Override
  public @Nullable Batch next() {
    for (Batch batch = source.next(); batch != null; batch = source.next()) {
      Batch first = seen.keepNew(batch);
      if (first.size() > 0) {
        return first;
      }
    }
    return null;
  }

  @Override
  public void close() {
    memory.close();
    source.close();
  }
}
