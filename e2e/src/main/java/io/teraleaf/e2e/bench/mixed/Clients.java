package io.teraleaf.e2e.bench.mixed;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** Some clients that do the same kind of work at once, each on a thread of its own. */
final class Clients {
  /** One request, with the check of its answer. */
  interface Request {
    void run() throws SQLException;
  }

  private final List<Future<Latencies>> running = new ArrayList<>();
  private volatile boolean stopping;
  private volatile long stoppedNanos;

  /** Starts clients that each send a request as soon as their last is answered, at least once. */
  static Clients repeating(List<? extends Request> requests) {
    Clients clients = new Clients();
    for (Request request : requests) {
      clients.start(() -> {
        Latencies latencies = new Latencies();
        do {
          long startNanos = System.nanoTime();
          request.run();
          latencies.addSince(startNanos);
        } while (!clients.stopping);
        return latencies;
      });
    }
    return clients;
  }

  /**
   * Adds a client that sends a request at fixed times, at least once. Each is timed from when it
   * was due, so a slow answer counts against those that it holds up, too.
   */
  void addPaced(Request request, long firstDueNanos, Duration interval) {
    start(() -> {
      Latencies latencies = new Latencies();
      long dueNanos = firstDueNanos;
      do {
        TimeUnit.NANOSECONDS.sleep(dueNanos - System.nanoTime());
        request.run();
        latencies.addSince(dueNanos);
        dueNanos += interval.toNanos();
      } while (!stopping || dueNanos - stoppedNanos < 0);
      return latencies;
    });
  }

  void start(Callable<Latencies> client) {
    FutureTask<Latencies> task = new FutureTask<>(client);
    running.add(task);
    Thread.ofPlatform().daemon().start(task);
  }

  boolean haveEnded() {
    return running.stream().allMatch(Future::isDone);
  }

  /** Lets each end what it is doing or is behind with, and gives the times of all. */
  Latencies stop() throws InterruptedException, SQLException {
    stoppedNanos = System.nanoTime();
    stopping = true;
    Latencies all = new Latencies();
    for (Future<Latencies> client : running) {
      try {
        all.addAll(client.get());
      } catch (ExecutionException e) {
        throw new SQLException(String.valueOf(e.getCause()), e.getCause());
      }
    }
    return all;
  }
}
