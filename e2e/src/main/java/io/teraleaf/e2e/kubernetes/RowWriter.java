package io.teraleaf.e2e.kubernetes;

import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/**
 * A client that inserts through a cluster's Service until it is closed, connects again whenever it
 * must, and remembers what it was told of each statement.
 */
public final class RowWriter implements AutoCloseable {
  /** Enough for a statement to span the leaves. */
  private static final int ROWS_PER_STATEMENT = 8;

  private static final Duration PAUSE = Duration.ofMillis(100);

  private final DatabaseCluster cluster;
  private final String table;
  private final String password;
  private final Thread thread = Thread.ofPlatform().daemon().unstarted(this::write);
  private final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();
  private final Set<Integer> rolledBack = ConcurrentHashMap.newKeySet();
  private final AtomicInteger failures = new AtomicInteger();
  private final AtomicLong longestStallNanos = new AtomicLong();
  private volatile boolean closed;
  private volatile String lastError = "none";
  private int statements;
  private long lastSuccess;

  private RowWriter(DatabaseCluster cluster, String table) {
    this.cluster = cluster;
    this.table = table;
    password = cluster.password();
  }

  /** Makes a table in an existing database, and returns once the first rows are in it. */
  public static RowWriter start(DatabaseCluster cluster, String table)
      throws IOException, InterruptedException, SQLException {
    cluster.execute(
        "CREATE TABLE " + table + " (id BIGINT PRIMARY KEY, statement_number INT NOT NULL)");
    RowWriter writer = new RowWriter(cluster, table);
    writer.thread.start();
    writer.awaitProgress();
    return writer;
  }

  /** Waits for a statement to begin and succeed. */
  public void awaitProgress() throws IOException, InterruptedException {
    int before = acknowledged.size();
    Waiting.until("a write to succeed", () -> lastError, _ -> acknowledged.size() > before + 1);
  }

  /** Fails unless each statement's rows are all there or all absent, as its answer said. */
  public void verify() throws IOException, InterruptedException, SQLException {
    Set<Integer> missing = new TreeSet<>(acknowledged);
    Set<Integer> refused = Set.copyOf(rolledBack);
    for (List<String> row :
        cluster.rows("SELECT statement_number, COUNT(*) FROM " + table + " GROUP BY 1")) {
      int statement = Integer.parseInt(row.getFirst());
      missing.remove(statement);
      if (refused.contains(statement) || Integer.parseInt(row.getLast()) != ROWS_PER_STATEMENT) {
        throw new IllegalStateException(
            "Statement %d, %s, has %s rows"
                .formatted(
                    statement,
                    refused.contains(statement) ? "which was refused" : "of " + ROWS_PER_STATEMENT,
                    row.getLast()));
      }
    }
    if (!missing.isEmpty()) {
      throw new IllegalStateException("The rows of acknowledged statements are lost: " + missing);
    }
  }

  public long acknowledgedRows() {
    return (long) acknowledged.size() * ROWS_PER_STATEMENT;
  }

  public int failedStatements() {
    return failures.get();
  }

  /** The longest time between two successes since the last call. */
  public Duration takeLongestStall() {
    return Duration.ofNanos(longestStallNanos.getAndSet(0));
  }

  private void write() {
    try {
      while (!closed) {
        try (Connection connection = cluster.connectOnce(password)) {
          while (!closed) {
            insert(connection);
            Thread.sleep(PAUSE);
          }
        } catch (SQLException e) {
          lastError = e.toString();
          Thread.sleep(PAUSE);
        }
      }
    } catch (InterruptedException e) {
      lastError = e.toString();
    }
  }

  private void insert(Connection connection) throws SQLException {
    int statement = statements++;
    String rows =
        LongStream.range(0, ROWS_PER_STATEMENT)
            .mapToObj(
                row -> "(%d, %d)".formatted((long) statement * ROWS_PER_STATEMENT + row, statement))
            .collect(Collectors.joining(", "));
    try {
      Sql.execute(connection, "INSERT INTO " + table + " VALUES " + rows);
    } catch (SQLException e) {
      failures.incrementAndGet();
      if (Failure.of(e) == Failure.ROLLED_BACK) {
        rolledBack.add(statement);
      }
      throw e;
    }
    long now = System.nanoTime();
    if (!acknowledged.isEmpty()) {
      longestStallNanos.accumulateAndGet(now - lastSuccess, Math::max);
    }
    lastSuccess = now;
    acknowledged.add(statement);
  }

  /** Waits for the statement under way. */
  @Override
  public void close() {
    closed = true;
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
