package io.teraleaf.cluster.transaction;

import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.core.error.SqlException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One statement that changes or locks rows, as the threads that may end its waits see it. */
final class Waiter {
  /** A leaf reports a wait twice a second. */
  private static final long REPORT_GAP_NANOS = TimeUnit.SECONDS.toNanos(1);

  final long transactionId;
  final int firstStep;
  final Footprint footprint;

  /** The timestamp of the statement's first wait; 0 until then. */
  private final AtomicLong ticket = new AtomicLong();

  private volatile boolean waiting;
  private volatile long reportedAtNanos;
  private volatile long rowsAtWait;
  private volatile int undoCount;
  private volatile @Nullable SqlException passingStop;
  private volatile @Nullable SqlException stop;
  private boolean ended;
  private boolean completed;

  Waiter(long transactionId, int firstStep, Footprint footprint) {
    this.firstStep = firstStep;
    this.transactionId = transactionId;
    this.footprint = footprint;
  }

  /** Tells whether this is the statement's first wait, or throws if it is not to wait. */
  boolean noteWait(LongSupplier tickets) {

    boolean first = ticket.get() == 0 && ticket.compareAndSet(0, tickets.getAsLong());
    if (!hasJustWaited()) {
      rowsAtWait = footprint.rowsWritten();
    }
    reportedAtNanos = System.nanoTime();
    // Set before the check: whoever stops the statement does the two in the other order.
    waiting = true;
    check();
    return first;
  }

  /** For when none of the statement's calls is under way. */
  void noteIdle() {
    waiting = false;
  }

  /**
   * Null if the statement does not wait or is stopped. It may seem to for a while after a wait, and
   * always does during one that was reported.
   */
  @Nullable WaitState state() {
    return waiting && stop == null
        ? new WaitState(transactionId, firstStep, undoCount, rowsAtWait, ticket.get())
        : null;
  }

  boolean hasJustWaited() {
    return waiting && System.nanoTime() - reportedAtNanos < REPORT_GAP_NANOS;
  }

  void check() {
    SqlException reason = stop != null ? stop : passingStop;
    if (reason != null) {
      throw new SqlException(reason.code(), reason.getMessage());
    }
  }

  /** Whether {@link #check} fails. */
  boolean mustGiveUp() {
    return stop != null || passingStop != null;
  }

  /** Fails the statement, unless it has ended or failed; {@link #wake} then ends its waits. */
  synchronized boolean stop(SqlException reason) {
    if (ended || stop != null) {
      return false;
    }
    stop = reason;
    return true;
  }

  /** A leaf that cannot be told learns of it when the wait is next reported. */
  void wake() {
    SqlException reason = stop != null ? stop : passingStop;
    if (waiting && reason != null) {
      Parallel.attemptEach(footprint.leaves(), leaf -> leaf.interrupt(transactionId, reason));
    }
  }

  /** Runs an undo, for which the calls under way give up their waits. The statement may go on. */
  void undoing(Runnable undo) {
    passingStop = SqlException.interrupted();
    try {
      synchronized (this) {
        undoCount = undoCount + 1;
      }
      wake();
      undo.run();
    } finally {
      passingStop = null;
    }
  }

  /** Whether its changes have become the transaction's. */
  synchronized boolean hasCompleted() {
    return completed;
  }

  /** Ends the statement, and tells whether it may keep its changes. */
  synchronized boolean complete() {
    completed = end() == null;
    return completed;
  }

  /** Gives the reason if the statement was stopped. From now on it cannot be. */
  synchronized @Nullable SqlException end() {
    ended = true;
    waiting = false;
    return stop;
  }
}
