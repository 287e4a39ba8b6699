package io.teraleaf.client.load;

import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.SqlText;
import io.teraleaf.client.plan.BadValue;
import io.teraleaf.client.plan.FilePlan;
import io.teraleaf.client.source.DataFile;
import io.teraleaf.client.source.Row;
import io.teraleaf.client.source.RowSource;
import io.teraleaf.client.value.Words;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends one file to its table. While the server takes a chunk, the next is being made. */
final class FileLoader {
  /** Truncated data, a wrong string, a failed CHECK: errors of a row with a general SQLSTATE. */
  private static final Set<Integer> ROW_ERRORS = Set.of(1265, 1300, 1366, 3819);

  private final Connection connection;
  private final FilePlan plan;
  private final Rejects rejects;
  private final String statement;
  private long loaded;

  FileLoader(Connection connection, String table, FilePlan plan, Rejects rejects) {
    this.connection = connection;
    this.plan = plan;
    this.rejects = rejects;
    statement =
        "LOAD DATA LOCAL INFILE 'rows' INTO TABLE %s CHARACTER SET utf8mb4 IGNORE 1 LINES (%s)"
            .formatted(
                SqlText.name(table),
                plan.converters().stream()
                    .map(converter -> SqlText.name(converter.column().name()))
                    .collect(Collectors.joining(", ")));
  }

  /** Gives the number of rows that the table took. */
  long load(DoubleConsumer progress) {
    DataFile file = plan.file();
    long read = 0;
    try (RowSource source = file.open();
        ExecutorService sender = Executors.newSingleThreadExecutor()) {
      CompletableFuture<Void> sending = CompletableFuture.completedFuture(null);
      Chunk chunk = new Chunk();
      byte[] @Nullable [] values = new byte[plan.converters().size()][];
      for (Row row = source.next(); row != null; row = source.next()) {
        try {
          plan.convert(row, values);
          chunk.add(row.line(), values);
        } catch (BadValue bad) {
          rejects.add(file, row.line(), String.valueOf(bad.getMessage()));
        }
        if (chunk.isFull()) {
          await(sending);
          Chunk full = chunk;
          sending = CompletableFuture.runAsync(() -> send(full, 0, full.rows()), sender);
          chunk = new Chunk();
        }
        if (++read % 1024 == 0) {
          progress.accept((double) read / plan.rows());
        }
      }
      await(sending);
      send(chunk, 0, chunk.rows());
    } catch (IOException failure) {
      throw file.unreadable(failure);
    }
    if (read != plan.rows()) {
      throw new Refusal(file.name() + " changed while it was being read");
    }
    return loaded;
  }

  private static void await(CompletableFuture<Void> sending) {
    try {
      sending.join();
    } catch (CompletionException failure) {
      throw failure.getCause() instanceof Refusal refusal ? refusal : failure;
    }
  }

  /** A statement that fails keeps none of its rows, so halving the range finds the bad ones. */
  private void send(Chunk chunk, int from, int to) {
    if (from == to) {
      return;
    }
    try (var load = connection.createStatement().unwrap(org.mariadb.jdbc.Statement.class)) {
      load.setEscapeProcessing(false);
      load.setLocalInfileInputStream(chunk.open(from, to));
      long taken = load.executeLargeUpdate(statement);
      if (taken != to - from) {
        throw new Refusal(
            "%s: the server took %d of %d rows".formatted(plan.file().name(), taken, to - from));
      }
      loaded += taken;
      return;
    } catch (SQLException failure) {
      String cause = Words.printable(SqlText.messageOf(failure));
      if (!isRowError(failure)) {
        throw new Refusal(plan.file().name() + ": " + cause, failure);
      }
      if (to - from == 1) {
        rejects.add(
            plan.file(), chunk.line(from), cause.replaceFirst(" at line 2 of 'rows'.*", ""));
        return;
      }
    }
    int middle = (from + to) >>> 1;
    send(chunk, from, middle);
    send(chunk, middle, to);
  }

  private static boolean isRowError(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("2[23]...")
        || ROW_ERRORS.contains(failure.getErrorCode());
  }
}
