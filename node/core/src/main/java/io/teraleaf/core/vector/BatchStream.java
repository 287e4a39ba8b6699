package io.teraleaf.core.vector;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Batches on demand, for one reader. Nothing is produced far ahead of {@link #next()}. */
public interface BatchStream extends AutoCloseable {
  /** Blocks for the next batch, which is never empty; null at the end. */
  @Nullable Batch next();

  /** Stops the work behind the stream and frees what it holds. Safe to call twice. */
  @Override
  void close();

  static BatchStream of(List<Batch> batches) {
    Iterator<Batch> remaining = batches.stream().filter(batch -> batch.size() > 0).iterator();
    return new BatchStream() {
      @Override
      public @Nullable Batch next() {
        return remaining.hasNext() ? remaining.next() : null;
      }

      @Override
      public void close() {}
    };
  }
}
