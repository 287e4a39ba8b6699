package io.teraleaf.execution.load;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.Batch;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Converts one statement's pieces of input in parallel and hands the rows to a sink. Of several
 * failures, it reports that of the earliest piece.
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

  /** {@code turn} is counted down when the next piece may go to the sink. */
  private record Piece(long number, int weight, CountDownLatch previousTurn, CountDownLatch turn) {}

  private final WriteThreads threads;
  private final Supplier<C> newConverter;
  private final RowSink sink;
  private final Queue<C> idleConverters = new ConcurrentLinkedQueue<>();
  private final int capacity;
  private final Semaphore room;
  private CountDownLatch previousTurn = new CountDownLatch(0);
  private long pieces;
  private volatile long failedPiece = Long.MAX_VALUE;
  private volatile @Nullable Throwable failure;

  public BatchPipeline(WriteThreads threads, Supplier<C> newConverter, RowSink sink) {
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
    int weight = Math.clamp(Math.ceilDiv(sizeBytes, PIECE_BYTES), 1, capacity);
    room.acquireUninterruptibly(weight);
    Piece piece = new Piece(pieces++, weight, previousTurn, new CountDownLatch(1));
    previousTurn = piece.turn();
    // Most statements have one piece, and for them a hop to another thread is pure cost.
    if (piece.number() == 0) {
      deliver(piece, convert(piece, convert));
    } else if (sink.takesTurns()) {
      threads.execute(() -> {
        Batch rows = convert(piece, convert);
        Thread.startVirtualThread(() -> deliver(piece, rows));
      });
    } else {
      threads.execute(() -> deliver(piece, convert(piece, convert)));
    }
  }

  /** Gives null if this piece or an earlier one has failed. */
  private @Nullable Batch convert(Piece piece, Function<C, Batch> convert) {
    if (piece.number() > failedPiece) {
      return null;
    }
    try {
      C idle = idleConverters.poll();
      C converter = idle != null ? idle : newConverter.get();
      Batch rows = convert.apply(converter);
      idleConverters.add(converter);
      return rows;
    } catch (RuntimeException | Error e) {
      fail(piece.number(), e);
      return null;
    }
  }

  private void deliver(Piece piece, @Nullable Batch rows) {
    try {
      if (sink.takesTurns()) {
        piece.previousTurn().await();
        if (rows != null && piece.number() < failedPiece) {
          Batch rest = sink.inTurn(rows);
          piece.turn().countDown();
          sink.accept(rest);
        }
      } else if (rows != null) {
        var _ = piece.previousTurn().await(MAX_ORDER_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        if (failure == null) {
          sink.accept(rows);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      fail(piece.number(), SqlException.interrupted());
    } catch (RuntimeException | Error e) {
      fail(piece.number(), e);
    } finally {
      piece.turn().countDown();
      room.release(piece.weight());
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
