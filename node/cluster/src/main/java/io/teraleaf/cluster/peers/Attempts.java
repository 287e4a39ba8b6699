package io.teraleaf.cluster.peers;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tries things that may hang, each on a thread of its own, so that a caller waits a second at most
 * and a slow attempt still ends in a connection for the next. There is one attempt at a time for a
 * key, and its outcome stands for a short while.
 */
final class Attempts<K> {
  private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long BACK_OFF_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  static final class Attempt {
    private final long startNanos = System.nanoTime();
    private long endNanos;
    private volatile @Nullable SqlException failure;
    private volatile boolean ended;

    boolean hasSucceeded() {
      return ended && failure == null;
    }

    Optional<SqlException> failure() {
      return Optional.ofNullable(failure);
    }
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();
  private final Map<K, Attempt> latest = new HashMap<>();

  /** Starts the work, unless an attempt for the key is under way or has just failed. */
  Attempt start(K key, Runnable work) {
    lock.lock();
    try {
      long now = System.nanoTime();
      latest.values().removeIf(old -> old.ended && now - old.endNanos >= BACK_OFF_NANOS);
      Attempt present = latest.get(key);
      if (present != null && !present.hasSucceeded()) {
        return present;
      }
      Attempt attempt = new Attempt();
      Thread.ofVirtual().name("node-dial").start(() -> run(attempt, work));
      latest.put(key, attempt);
      return attempt;
    } finally {
      lock.unlock();
    }
  }

  private void run(Attempt attempt, Runnable work) {
    try {
      work.run();
    } catch (SqlException e) {
      attempt.failure = e;
    } catch (RuntimeException | OutOfMemoryError e) {
      attempt.failure = new SqlException(ErrorCode.NODE_UNAVAILABLE, e.toString(), e);
    } finally {
      lock.lock();
      try {
        attempt.endNanos = System.nanoTime();
        attempt.ended = true;
        changed.signalAll();
      } finally {
        lock.unlock();
      }
    }
  }

  /** Lets the next attempt for a key start at once, as there is news that it may succeed. */
  void forget(K key) {
    lock.lock();
    try {
      latest.remove(key);
    } finally {
      lock.unlock();
    }
  }

  /** Waits until the goal is reached, or each attempt has ended or has had its second. */
  void await(List<Attempt> attempts, BooleanSupplier goal) {
    lock.lock();
    try {
      while (!goal.getAsBoolean()) {
        long now = System.nanoTime();
        long remainingNanos =
            attempts.stream()
                .filter(attempt -> !attempt.ended)
                .mapToLong(attempt -> attempt.startNanos + PATIENCE_NANOS - now)
                .max()
                .orElse(0);
        if (remainingNanos <= 0) {
          return;
        }
        changed.awaitNanos(remainingNanos);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    } finally {
      lock.unlock();
    }
  }
}
