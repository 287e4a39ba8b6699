package io.teraleaf.core.vector;

import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Batches on demand, for one reader. Nothing is produced far ahead of {@link #next()}. */
public interface BatchStream extends AutoCloseable {
  /** Blocks for the next batch, which is never empty; null at the end. */
  @Nullable Batch next();

  /** Stops the work behind the stream and frees what it holds. Safe to call twice. */
  @Override
  void close();

  /** Reads to the end, and closes the stream. */
  default void forEach(Consumer<Batch> action) {
    try (BatchStream all = this) {
      for (Batch batch = all.next(); batch != null; batch = all.next()) {
        action.accept(batch);
      }
    }
  }

  /** The same batches. Closing the result closes this stream and then runs the action, once. */
  default BatchStream onClose(Runnable action) {
    BatchStream all = this;
    return new BatchStream() {
      private boolean closed;

      @Override
      public @Nullable Batch next() {
        return all.next();
      }

      @Override
      public void close() {
        if (!closed) {
          closed = true;
          all.close();
          action.run();
        }
      }
    };
  }

  /** One stream after another, each opened when it is due and closed at its end. */
  static BatchStream concat(int count, IntFunction<BatchStream> open) {
    return new BatchStream() {
      private BatchStream current = of(List.of());
      private int opened;

      @Override
      public @Nullable Batch next() {
        Batch batch = current.next();
        while (batch == null && opened < count) {
          current.close();
          current = open.apply(opened++);
          batch = current.next();
        }
        return batch;
      }

      @Override
      public void close() {
        current.close();
      }
    };
  }

  /** The first rows of this stream, which closing the result closes. */
  default BatchStream limit(long rows) {
    BatchStream all = this;
    return new BatchStream() {
      private long left = rows;

      @Override
      public @Nullable Batch next() {
        Batch batch = left == 0 ? null : all.next();
        if (batch == null) {
          return null;
        }
        int count = (int) Math.min(left, batch.size());
        left -= count;
        return batch.slice(0, count);
      }

      @Override
      public void close() {
        all.close();
      }
    };
  }

  /** Cuts {@code rows} rows into batches, each made on demand from its first row and its count. */
  static BatchStream inRanges(int rows, BiFunction<Integer, Integer, Batch> range) {
    return of(
        IntStream.range(0, Math.ceilDiv(rows, Batch.TARGET_ROWS))
            .map(index -> index * Batch.TARGET_ROWS)
            .mapToObj(from -> range.apply(from, Math.min(Batch.TARGET_ROWS, rows - from)))
            .iterator());
  }

  static BatchStream of(List<Batch> batches) {
    return of(batches.stream().filter(batch -> batch.size() > 0).iterator());
  }

  private static BatchStream of(Iterator<Batch> remaining) {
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
