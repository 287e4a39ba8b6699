package io.teraleaf.execution.load;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Converts one statement's pieces of input in parallel and hands the rows to a sink, which several
 * threads may call at once. Of several failures, it reports that of the earliest piece.
 *
 * @param <C> a converter; one is made for each thread at work
 */
public final class BatchPipeline<C> implements AutoCloseable {
  private static final int PIECES_AHEAD_PER_THREAD = 4;

  /** A larger piece counts as several. */
  private static final int PIECE_BYTES = 512 << 10;

  /**
   * Rows in their given order compress better, so a piece lets the one before it go first; but not
   * if that one is held up, as by writing a segment.
   */
  private static final int MAX_ORDER_WAIT_MILLIS = 5;

  private final WriteThreads threads;
  private final Supplier<C> newConverter;
  private final Consumer<Batch> sink;
  private final Queue<C> idleConverters = new ConcurrentLinkedQueue<>();
  private final int capacity;
  private final Semaphore room;
  private CountDownLatch previousDone = new CountDownLatch(0);
  private long pieces;
  private volatile long failedPiece = Long.MAX_VALUE;
  private volatile @Nullable Throwable failure;

  public BatchPipeline(WriteThreads threads, Supplier<C> newConverter, Consumer<Batch> sink) {
    this.threads = threads;
    this.newConverter = newConverter;
    this.sink = sink;
    capacity = PIECES_AHEAD_PER_THREAD * threads.count();
    room = new Semaphore(capacity);
  }

  /** Waits for room and starts a piece; fails if an earlier one has. */
  public void submit(long sizeBytes, Function<C, Batch> convert) {
    if (failure != null) {
      finish();
    }
    long piece = pieces++;
    CountDownLatch previous = previousDone;
    CountDownLatch done = new CountDownLatch(1);
    previousDone = done;
    int weight = Math.clamp(Math.ceilDiv(sizeBytes, PIECE_BYTES), 1, capacity);
    room.acquireUninterruptibly(weight);
    Runnable task =
        () -> {
          try {
            run(piece, convert, previous);
          } finally {
            done.countDown();
            room.release(weight);
          }
        };
    // Most statements have one piece, and for them a hop to another thread is pure cost.
    if (piece == 0) {
      task.run();
    } else {
      threads.execute(task);
    }
  }

  private void run(long piece, Function<C, Batch> convert, CountDownLatch previous) {
    if (piece > failedPiece) {
      return;
    }
    try {
      C idle = idleConverters.poll();
      C converter = idle != null ? idle : newConverter.get();
      Batch rows = convert.apply(converter);
      idleConverters.add(converter);
      var _ = previous.await(MAX_ORDER_WAIT_MILLIS, TimeUnit.MILLISECONDS);
      if (failure == null) {
        sink.accept(rows);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail(piece, new SqlException(ErrorCode.INTERRUPTED, "Query execution was interrupted", e));
    } catch (RuntimeException | Error e) {
      fail(piece, e);
    }
  }

  private synchronized void fail(long piece, Throwable cause) {
    if (piece < failedPiece) {
      failedPiece = piece;
      failure = cause;
    }
  }

  /** Waits until the sink has every piece, or fails as the earliest failed piece did. */
  public void finish() {
    close();
    Throwable first = failure;
    if (first instanceof RuntimeException exception) {
      throw exception;
    }
    if (first instanceof Error error) {
      throw error;
    }
  }

  /** Waits for the pieces under way; the sink is not called afterwards. */
  @Override
  public void close() {
    room.acquireUninterruptibly(capacity);
    room.release(capacity);
  }
}
