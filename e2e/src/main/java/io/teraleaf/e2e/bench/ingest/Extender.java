package io.teraleaf.e2e.bench.ingest;

import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/**
 * Moves all eight indexes up to the last committed id, about once a second, on its own connection.
 */
final class Extender implements LongConsumer, AutoCloseable {
  private static final Duration INTERVAL = Duration.ofSeconds(1);

  private final CountDownLatch ended = new CountDownLatch(1);
  private final FutureTask<Boolean> work;
  private volatile long committed;

  Extender(Connection connection) {
    work = new FutureTask<>(() -> follow(connection));
    Thread.ofPlatform().daemon().start(work);
  }

  @Override
  public void accept(long lastId) {
    committed = lastId;
  }

  private boolean follow(Connection connection) throws SQLException, InterruptedException {
    long covered = 0;
    for (boolean last = false; !last; ) {
      last = ended.await(INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
      long boundary = committed;
      for (int column = 1; boundary > covered && column <= Ingest.COLUMNS; column++) {
        Sql.execute(
            connection,
            "ALTER INDEX " + Indexing.EXTENDED.index(column) + " WHERE id <= " + boundary);
      }
      covered = boundary;
    }
    return true;
  }

  /** Returns once the indexes have every committed row. */
  @Override
  public void close() throws SQLException {
    ended.countDown();
    try {
      work.get();
    } catch (ExecutionException | InterruptedException e) {
      throw new SQLException("The indexes could not be extended", e);
    }
  }
}
