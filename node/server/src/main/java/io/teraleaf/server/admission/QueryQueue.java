package io.teraleaf.server.admission;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.server.metrics.Readings;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * An aggregator's places for heavy queries, and the statements that wait for one.
 *
 * <p>No estimate says what is heavy. Every statement starts at once, and a watcher finds those that
 * have run for long without a row. Each gets a place if there is one. Otherwise it is stopped,
 * which frees all that it has on every node, and starts again when its turn comes. A place is given
 * back at the first row, so its holder waits for neither a client, a lock nor a queued statement.
 */
public final class QueryQueue implements AutoCloseable {
  private static final System.Logger LOGGER = System.getLogger(QueryQueue.class.getName());
  private static final long LOOK_MICROS = 50_000;

  private final Supplier<Map<String, Long>> globals;
  private final Set<Admission> connections = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("admission").daemon().factory());

  /** Whoever is taken out by {@link #admitWaiters} has a place. */
  private final SequencedSet<CountDownLatch> waiters = new LinkedHashSet<>();

  private int placed;
  private long queued;
  private long waitedNanos;
  private long refusedAsFull;
  private long timedOut;

  /** {@code globals} are the values that SET GLOBAL has given, as they are now. */
  public QueryQueue(Supplier<Map<String, Long>> globals) {
    this.globals = globals;
    var _ =
        watcher.scheduleWithFixedDelay(
            this::tryToLook, LOOK_MICROS, LOOK_MICROS, TimeUnit.MICROSECONDS);
  }

  public Admission newAdmission(Admission.Waiter waiter) {
    Admission admission = new Admission(this, waiter);
    connections.add(admission);
    return admission;
  }

  void forget(Admission admission) {
    connections.remove(admission);
  }

  /** An overloaded node may lack a thread or memory, and a failure would end all later looks. */
  private void tryToLook() {
    try {
      look();
    } catch (RuntimeException | Error e) {
      LOGGER.log(System.Logger.Level.WARNING, "A look for heavy queries failed", e);
    }
  }

  /** Age is counted in looks, so that a pause of the whole process makes no query heavy. */
  private void look() {
    admitWaiters();
    for (Admission connection : connections) {
      Attempt attempt = connection.current();
      if (attempt == null) {
        continue;
      }
      if (attempt.ageMicros >= Math.max(LOOK_MICROS, limit(Limit.HEAVY_QUERY_TIME))) {
        judge(attempt);
      }
      attempt.ageMicros += LOOK_MICROS;
    }
  }

  private void judge(Attempt attempt) {
    Attempt.Running running = attempt.running;
    Attempt.State state = attempt.state.get();
    if (running == null) {
      // Something ahead of its query holds it up, which may be waiting for a queued statement.
      if (state == Attempt.State.PLACED) {
        free(attempt);
      }
    } else if (state == Attempt.State.YOUNG) {
      if (running.query().hasEffects() || Lookups.areAllOf(running.query())) {
        free(attempt);
      } else if (!place(attempt) && attempt.state.compareAndSet(state, Attempt.State.STOPPED)) {
        // Telling the leaves may block.
        Thread.ofPlatform().name("cancel").daemon().start(requireNonNull(attempt.running).stop());
      }
    }
  }

  private synchronized boolean place(Attempt attempt) {
    admitWaiters();
    if (hasRoom() && attempt.state.compareAndSet(Attempt.State.YOUNG, Attempt.State.PLACED)) {
      placed++;
      return true;
    }
    return false;
  }

  /** Takes no lock unless it has a place. One that has been stopped stays so. */
  void free(Attempt attempt) {
    Attempt.State was =
        attempt.state.getAndUpdate(
            state -> state == Attempt.State.STOPPED ? state : Attempt.State.FREE);
    if (was == Attempt.State.PLACED) {
      givePlaceBack();
    }
  }

  private synchronized void givePlaceBack() {
    placed--;
    admitWaiters();
  }

  private synchronized void admitWaiters() {
    while (!waiters.isEmpty() && hasRoom()) {
      placed++;
      waiters.removeFirst().countDown();
    }
  }

  private boolean hasRoom() {
    return placed < limit(Limit.MAX_HEAVY_QUERIES);
  }

  private long limit(Limit limit) {
    return limit.in(globals.get());
  }

  /** Returns with a place, or fails without one. */
  void awaitPlace(Admission.Waiter waiter) {
    Duration patience = waiter.patience();
    CountDownLatch woken = new CountDownLatch(1);
    long startNanos = System.nanoTime();
    enter(woken);
    try {
      waiter.whileKillable(woken::countDown, () -> await(woken, patience));
    } catch (RuntimeException | Error e) {
      if (leave(woken, startNanos)) {
        givePlaceBack();
      }
      throw e;
    }
    if (!leave(woken, startNanos)) {
      throw timeOut(patience);
    }
  }

  private static void await(CountDownLatch woken, Duration patience) {
    try {
      boolean _ = woken.await(patience.toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw SqlException.interrupted();
    }
  }

  private synchronized void enter(CountDownLatch waiter) {
    admitWaiters();
    long room = limit(Limit.MAX_QUEUED_QUERIES);
    if (!hasRoom() && waiters.size() >= room) {
      refusedAsFull++;
      throw new SqlException(
          ErrorCode.QUERY_QUEUE_FULL,
          "Too many heavy queries: %d are running (max_heavy_queries) and the queue of %d is full (max_queued_queries); try again later"
              .formatted(placed, room));
    }
    queued++;
    waiters.add(waiter);
    admitWaiters();
  }

  /** Tells whether the waiter has been given a place. */
  private synchronized boolean leave(CountDownLatch waiter, long startNanos) {
    waitedNanos += System.nanoTime() - startNanos;
    return !waiters.remove(waiter);
  }

  private synchronized SqlException timeOut(Duration patience) {
    timedOut++;
    return new SqlException(
        ErrorCode.QUERY_QUEUE_TIMEOUT,
        "The query has waited %d s (query_queue_timeout) while %d heavy queries ran (max_heavy_queries); try again later"
            .formatted(patience.toSeconds(), placed));
  }

  public synchronized void read(Readings out) {
    out.gauge("heavy_queries", placed, "Queries that have one of the places for heavy ones.");
    out.gauge("query_queue_length", waiters.size(), "Queries that wait for such a place.");
    out.counter("queries_queued_total", queued, "Queries that were stopped, and queued.");
    out.counter(
        "query_queue_seconds_total", Duration.ofNanos(waitedNanos), "Time that they waited.");
    out.counters(
        "queries_refused_total",
        "reason",
        Map.of("queue_full", refusedAsFull, "queue_timeout", timedOut),
        "Heavy queries that got no place.");
  }

  @Override
  public void close() {
    watcher.shutdownNow();
  }
}
