package io.teraleaf.server.admission;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.sql.plan.Query;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The way of one connection's statements through the {@link QueryQueue}. */
public final class Admission implements AutoCloseable {
  /** What the queue needs of a connection whose statement has to wait. */
  public interface Waiter {
    Duration patience();

    /**
     * Runs a wait that {@code wake} ends from another thread if the statement is killed, and fails
     * if it has been.
     */
    void whileKillable(Runnable wake, Runnable wait);
  }

  private final QueryQueue queue;
  private final Waiter waiter;
  private volatile @Nullable Attempt current;
  private volatile boolean waiting;
  private boolean exempt;

  Admission(QueryQueue queue, Waiter waiter) {
    this.queue = queue;
    this.waiter = waiter;
  }

  /**
   * Runs a statement. If that is stopped for want of a place, it waits for one and runs it again.
   * Up to the first row of its query, the statement must leave no trace when it fails.
   */
  public <T> T run(Supplier<T> statement) {
    if (exempt) {
      return statement.get();
    }
    for (Attempt attempt = new Attempt(Attempt.State.YOUNG); ; attempt = awaitPlace()) {
      current = attempt;
      try {
        return statement.get();
      } catch (SqlException e) {
        if (!attempt.isStopped() || e.code() != ErrorCode.INTERRUPTED) {
          throw e;
        }
      } finally {
        current = null;
        queue.free(attempt);
      }
    }
  }

  /** Runs statements that are never stopped, because others wait for them. */
  public <T> T exempting(Supplier<T> statements) {
    exempt = true;
    try {
      return statements.get();
    } finally {
      exempt = false;
    }
  }

  private Attempt awaitPlace() {
    waiting = true;
    try {
      queue.awaitPlace(waiter);
      return new Attempt(Attempt.State.PLACED);
    } finally {
      waiting = false;
    }
  }

  /**
   * Says that the statement's query begins, perhaps once more after a failover.
   *
   * @param stop makes it fail with {@code INTERRUPTED}, and is harmless once it has ended
   */
  public void begin(Query query, Runnable stop) {
    Attempt attempt = current;
    if (attempt != null && attempt.state.get() != Attempt.State.FREE) {
      attempt.running = new Attempt.Running(query, stop);
      failIfStopped(attempt);
    }
  }

  /**
   * Says that the query has a first row, or none at all. From here on the statement may wait for
   * its client or for locks, so it must not keep a place.
   */
  public void pass() {
    Attempt attempt = current;
    if (attempt != null) {
      queue.free(attempt);
      failIfStopped(attempt);
    }
  }

  private static void failIfStopped(Attempt attempt) {
    if (attempt.isStopped()) {
      throw SqlException.interrupted();
    }
  }

  /** From any thread. */
  public boolean isWaiting() {
    return waiting;
  }

  @Nullable Attempt current() {
    return current;
  }

  @Override
  public void close() {
    queue.forget(this);
  }
}
