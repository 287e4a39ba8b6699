package io.teraleaf.e2e.cluster;

import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Step;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Clients that repeat steps until closed, each through one aggregator. After an error a client
 * rolls back, or connects again, and goes on. Any other failure of a step ends the traffic.
 */
public final class Traffic implements AutoCloseable {
  private static final Duration LIMIT = Duration.ofSeconds(90);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(20);
  private static final Duration PAUSE_AFTER_ERROR = Duration.ofMillis(50);

  private final List<Client> clients = new CopyOnWriteArrayList<>();
  private final List<Refusal> refusals = Collections.synchronizedList(new ArrayList<>());
  private final AtomicReference<@Nullable Throwable> fatal = new AtomicReference<>();
  private volatile boolean closed;

  /** An error that a client got. */
  public record Refusal(Member aggregator, SQLException error) {
    @Override
    public String toString() {
      return aggregator + ": " + error.getErrorCode() + " " + error.getMessage();
    }
  }

  public void add(Member aggregator, String database, Step step, Random random, Duration pause) {
    Client client = new Client(aggregator, database, step, random, pause);
    clients.add(client);
    client.thread.start();
  }

  /** Waits until each client of these aggregators has begun and completed a step. */
  public void awaitProgress(List<Member> aggregators) throws InterruptedException {
    long start = System.nanoTime();
    for (Client client : clients) {
      while (aggregators.contains(client.aggregator) && client.lastSuccessBegan - start < 0) {
        throwFatal();
        if (System.nanoTime() - start > LIMIT.toNanos()) {
          throw new IllegalStateException(
              "A client of %s is stuck. Errors: %s"
                  .formatted(
                      client.aggregator,
                      refusals().reversed().stream()
                          .map(Refusal::toString)
                          .distinct()
                          .limit(10)
                          .toList()));
        }
        Thread.sleep(POLL_INTERVAL);
      }
    }
  }

  public List<Refusal> refusals() {
    return List.copyOf(refusals);
  }

  public long completedSteps() {
    return clients.stream().mapToLong(client -> client.completed.get()).sum();
  }

  /** The longest time between two successes of one client. */
  public Duration longestStall() {
    return Duration.ofNanos(
        clients.stream().mapToLong(client -> client.longestStallNanos).max().orElse(0));
  }

  /** Waits for the steps under way. */
  @Override
  public void close() {
    closed = true;
    try {
      for (Client client : clients) {
        if (!client.thread.join(LIMIT)) {
          throw new IllegalStateException(client.aggregator + " does not answer a statement");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
    throwFatal();
  }

  private void throwFatal() {
    Throwable failure = fatal.get();
    if (failure != null) {
      throw new IllegalStateException("A client failed: " + failure.getMessage(), failure);
    }
  }

  private final class Client {
    final Member aggregator;
    final Thread thread;
    final AtomicLong completed = new AtomicLong();
    volatile long lastSuccessBegan = System.nanoTime();
    volatile long longestStallNanos;
    private long lastSuccessEnded;

    Client(Member aggregator, String database, Step step, Random random, Duration pause) {
      this.aggregator = aggregator;
      thread =
          Thread.ofPlatform()
              .daemon()
              .unstarted(() -> {
                try {
                  while (!closed) {
                    repeatWhileConnected(database, step, random, pause);
                  }
                } catch (Throwable failure) {
                  fatal.compareAndSet(null, failure);
                }
              });
    }

    private void repeatWhileConnected(String database, Step step, Random random, Duration pause)
        throws InterruptedException {
      try (Connection connection = aggregator.connect(database)) {
        while (!closed) {
          long began = System.nanoTime();
          try {
            step.run(connection, random);
            succeeded(began);
          } catch (SQLException e) {
            refused(e);
            if (Failure.isDisconnection(e)) {
              return;
            }
            Sql.execute(connection, "ROLLBACK");
          }
          if (pause.isPositive()) {
            Thread.sleep(pause);
          }
        }
      } catch (SQLException e) {
        refused(e);
      }
    }

    private void succeeded(long began) {
      long now = System.nanoTime();
      if (completed.getAndIncrement() > 0) {
        longestStallNanos = Math.max(longestStallNanos, now - lastSuccessEnded);
      }
      lastSuccessEnded = now;
      lastSuccessBegan = began;
    }

    private void refused(SQLException error) throws InterruptedException {
      refusals.add(new Refusal(aggregator, error));
      Thread.sleep(PAUSE_AFTER_ERROR);
    }
  }
}
