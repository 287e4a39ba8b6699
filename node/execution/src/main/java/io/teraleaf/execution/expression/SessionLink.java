package io.teraleaf.execution.expression;

import io.teraleaf.core.error.SqlException;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How the functions of one statement reach its connection. Safe for use by many threads. */
public final class SessionLink {
  private final CountDownLatch interrupted = new CountDownLatch(1);
  private final ConnectionLocks locks;
  private final @Nullable AssignedVariables variables;
  private volatile OptionalLong lastInsertId = OptionalLong.empty();

  public SessionLink(ConnectionLocks locks, @Nullable AssignedVariables variables) {
    this.locks = locks;
    this.variables = variables;
  }

  /** Null unless the statement assigns variables. */
  public @Nullable AssignedVariables variables() {
    return variables;
  }

  public ConnectionLocks locks() {
    return locks;
  }

  /** Ends each SLEEP, now and later, with an error. */
  public void interrupt() {
    interrupted.countDown();
  }

  public void sleep(long nanos) {
    try {
      if (interrupted.await(nanos, TimeUnit.NANOSECONDS)) {
        throw SqlException.interrupted();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  /** The latest argument of LAST_INSERT_ID, if it was called with one; unsigned. */
  public OptionalLong lastInsertId() {
    return lastInsertId;
  }

  public void setLastInsertId(long id) {
    lastInsertId = OptionalLong.of(id);
  }
}
