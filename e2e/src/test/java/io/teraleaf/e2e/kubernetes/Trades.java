package io.teraleaf.e2e.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.kubernetes.support.Waiting;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/**
 * Fills {@code market.trade}, and then inserts into it and queries it by price until it is closed.
 * It knows every row, so it knows each query's one right answer.
 */
final class Trades implements AutoCloseable {
  static final DateTimeFormatter SQL_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final int LOADED_ROWS = 200_000;
  private static final int PRICES = 20_000;
  private static final Duration SPAN = Duration.ofDays(2);
  private static final Duration PAUSE = Duration.ofMillis(50);

  private record Trade(int id, Instant time, int price, boolean buy) {
    String csv() {
      return id
          + ","
          + SQL_TIME.format(time)
          + ","
          + price
          + ","
          + (buy ? "buy" : "sell")
          + ","
          + Long.toHexString(id * 0x9E3779B97F4A7C15L);
    }
  }

  private final List<Trade> trades = new ArrayList<>();
  private final Random random = new Random(1);
  private final Instant end = Instant.now().truncatedTo(ChronoUnit.SECONDS);
  private final AtomicInteger rounds = new AtomicInteger();
  private final Connection connection;
  private final FutureTask<Void> traffic = new FutureTask<>(this::trade);
  private volatile boolean closed;

  /** The indexes have none of the two days' rows yet, and wide keys so that builds take long. */
  Trades(DatabaseCluster cluster) throws IOException, InterruptedException, SQLException {
    connection = cluster.connect();
    Sql.execute(
        connection,
        "CREATE DATABASE market PARTITIONS 2",
        """
        CREATE TABLE market.trade (
          id INT PRIMARY KEY, trade_time DATETIME, price INT, side VARCHAR(4), ticket VARCHAR(16),
          KEY by_price (price, ticket, side, trade_time) WHERE trade_time < '2000-01-01' AND side = 'buy',
          KEY `by ``ticket``` (ticket, side, trade_time, price) WHERE trade_time < '2000-01-01')
        """);
    StringBuilder csv = new StringBuilder();
    for (int id = 0; id < LOADED_ROWS; id++) {
      csv.append(add(end.minus(SPAN).plusSeconds(SPAN.toSeconds() * id / LOADED_ROWS)).csv())
          .append('\n');
    }
    Sql.loadCsv(
        connection, "market.trade", new ByteArrayInputStream(csv.toString().getBytes(UTF_8)));
    Sql.execute(connection, "OPTIMIZE TABLE market.trade FULL");
    Thread.ofPlatform().daemon().start(traffic);
  }

  private Trade add(Instant time) {
    Trade trade = new Trade(trades.size(), time, random.nextInt(PRICES), random.nextInt(4) > 0);
    trades.add(trade);
    return trade;
  }

  private Void trade() throws SQLException, InterruptedException {
    while (!closed) {
      // Late rows too, on both sides of any boundary of the last hours.
      Trade added = add(end.minusSeconds(random.nextInt(4 * 3600)));
      Sql.execute(
          connection,
          "INSERT INTO market.trade VALUES ('" + added.csv().replace(",", "','") + "')");
      check(added.price(), "", _ -> true);
      Instant before = end.minus(Duration.ofMinutes(random.nextInt(240)));
      check(
          added.price(),
          " AND side = 'buy' AND trade_time < '" + SQL_TIME.format(before) + "'",
          trade -> trade.buy() && trade.time().isBefore(before));
      rounds.incrementAndGet();
      Thread.sleep(PAUSE);
    }
    return null;
  }

  private void check(int price, String terms, Predicate<Trade> wanted) throws SQLException {
    String query = "SELECT id FROM market.trade WHERE price = " + price + terms + " ORDER BY id";
    assertThat(Sql.rows(connection, query))
        .as(query)
        .isEqualTo(
            trades.stream()
                .filter(trade -> trade.price() == price && wanted.test(trade))
                .map(trade -> List.of(Integer.toString(trade.id())))
                .toList());
  }

  /** Waits for an insert and its queries, and fails if any answer has been wrong. */
  void awaitProgress() throws IOException, InterruptedException, ExecutionException {
    int before = rounds.get();
    Waiting.until("another trade", () -> rounds.get() > before + 1 || traffic.isDone());
    if (traffic.isDone()) {
      traffic.get();
    }
  }

  /** Once it is closed. */
  long buysBefore(Instant boundary) {
    return trades.stream().filter(trade -> trade.buy() && trade.time().isBefore(boundary)).count();
  }

  /** Fails if any answer has been wrong. */
  @Override
  public void close() throws SQLException, ExecutionException {
    closed = true;
    try (connection) {
      traffic.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
