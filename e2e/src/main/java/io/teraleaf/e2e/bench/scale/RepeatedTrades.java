package io.teraleaf.e2e.bench.scale;

import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.console.ProgressBar;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.trades.CsvStream;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Any number of trades, and the right answers about them. A generated block of trades is repeated
 * with later ids and times, which a node can do for itself.
 */
final class RepeatedTrades {
  static final String COUNT_BY_SYMBOL = topTen("COUNT(*)");
  static final String SHARES_BY_SYMBOL = topTen("SUM(shares)");

  private static final int DEAR_CENTS = 3000;
  static final String DEAR_COUNT =
      "SELECT COUNT(*) FROM trade WHERE share_price > " + BigDecimal.valueOf(DEAR_CENTS, 2);

  /** Connector/J would show times in a form of its own. */
  static final String SELECT_ROWS =
      "SELECT id, stock_symbol, shares, share_price, CAST(trade_time AS CHAR) FROM trade";

  private static final int BLOCKS = 100;
  private static final int MAX_BLOCK_ROWS = 10_000_000;
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private final long seed;
  private final int blockRows;
  private final List<String> symbols;
  private final short[] symbolOf;
  private final short[] shares;
  private final int[] cents;
  private final long[] micros;
  private final long blockMicros;

  RepeatedTrades(long seed, long mostRows) {
    this.seed = seed;
    blockRows = (int) Math.min(mostRows / BLOCKS, MAX_BLOCK_ROWS);
    symbolOf = new short[blockRows];
    shares = new short[blockRows];
    cents = new int[blockRows];
    micros = new long[blockRows];
    Trades trades = new Trades(seed);
    symbols = trades.symbols();
    long opening = trades.epochMicros();
    for (int row = 0; row < blockRows; row++) {
      trades.advance();
      symbolOf[row] = (short) trades.symbol();
      shares[row] = (short) trades.shares();
      cents[row] = trades.priceCents();
      micros[row] = trades.epochMicros();
    }
    blockMicros = trades.epochMicros() - opening;
  }

  /** Makes the table {@code trade}, with the ids from 1 to {@code rows}. */
  void load(Connection connection, long rows) throws SQLException {
    String definition = " (" + Trades.COLUMNS + ", PRIMARY KEY (id))";
    Sql.execute(connection, "CREATE TABLE block" + definition, "CREATE TABLE trade" + definition);
    Sql.loadCsv(connection, "block", new CsvStream(new TradeLines(seed), blockRows, _ -> {}));
    ProgressBar progress = new ProgressBar("Loading " + Figures.count((double) rows), rows);
    for (long done = 0; done < rows; done += blockRows) {
      Sql.execute(
          connection,
          """
          INSERT INTO trade
          SELECT id + %d, stock_symbol, shares, share_price, trade_time + INTERVAL %d MICROSECOND
          FROM block WHERE id <= %d\
          """
              .formatted(done, done / blockRows * blockMicros, rows - done));
      progress.accept(Math.min(rows, done + blockRows));
    }
    Sql.execute(connection, "DROP TABLE block");
  }

  List<String> row(long id) {
    int row = (int) ((id - 1) % blockRows);
    long time = micros[row] + (id - 1) / blockRows * blockMicros;
    return List.of(
        Long.toString(id),
        symbols.get(symbolOf[row]),
        shares[row] + ".0000",
        BigDecimal.valueOf(100L * cents[row], 4).toPlainString(),
        TIME.format(Instant.EPOCH.plus(time, ChronoUnit.MICROS).atOffset(ZoneOffset.UTC)));
  }

  List<List<String>> countBySymbol(long rows) {
    return topTen(rows, _ -> 1, "");
  }

  List<List<String>> sharesBySymbol(long rows) {
    return topTen(rows, row -> shares[row], ".0000");
  }

  List<List<String>> dearCount(long rows) {
    long count = LongStream.of(totals(rows, row -> cents[row] > DEAR_CENTS ? 1 : 0)).sum();
    return List.of(List.of(Long.toString(count)));
  }

  private List<List<String>> topTen(long rows, IntToLongFunction value, String fraction) {
    long[] totals = totals(rows, value);
    return IntStream.range(0, totals.length)
        .boxed()
        .sorted(Comparator.comparingLong(symbol -> -totals[symbol]))
        .limit(10)
        .map(symbol -> List.of(symbols.get(symbol), totals[symbol] + fraction))
        .toList();
  }

  private long[] totals(long rows, IntToLongFunction value) {
    long[] totals = new long[symbols.size()];
    for (int row = 0; row < blockRows; row++) {
      totals[symbolOf[row]] += value.applyAsLong(row) * Math.ceilDiv(rows - row, blockRows);
    }
    return totals;
  }

  private static String topTen(String aggregate) {
    return "SELECT stock_symbol, %s AS total FROM trade GROUP BY stock_symbol ORDER BY total DESC, stock_symbol LIMIT 10"
        .formatted(aggregate);
  }
}
