package io.teraleaf.e2e.bench.mixed;

import io.teraleaf.e2e.bench.Case;
import io.teraleaf.e2e.bench.Table;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The table of trades, a feed that adds to it, and the top-ten query with its check. */
final class Market {
  static final int ROWS_AN_INSERT = 100;
  private static final String TOP_TEN = Case.COUNT.query(BigDecimal.ZERO).orElseThrow();
  private static final int TOP = 10;

  private final Trades trades;
  private final long[] counts = new long[Trades.SYMBOLS];
  private final Ledger<List<List<String>>> ledger;
  private final Connection feed;

  Market(Bench bench) throws SQLException {
    bench.load(Table.TRADE.sqlName, Table.TRADE.columns, new TradeLines(bench.seed), bench.rows);
    trades = new Trades(bench.seed);
    while (trades.id() < bench.rows) {
      advance();
    }
    ledger = new Ledger<>(topTen());
    feed = bench.connect();
  }

  private void advance() {
    trades.advance();
    counts[trades.symbol()]++;
  }

  /** Symbols are numbered in alphabetical order, which decides ties. */
  private List<List<String>> topTen() {
    List<Integer> top = new ArrayList<>();
    for (int symbol = 0; symbol < counts.length; symbol++) {
      int place = top.size();
      while (place > 0 && counts[top.get(place - 1)] < counts[symbol]) {
        place--;
      }
      if (place < TOP) {
        top.add(place, symbol);
        top.subList(Math.min(TOP, top.size()), top.size()).clear();
      }
    }
    return top.stream()
        .map(symbol -> List.of(trades.symbols().get(symbol), Long.toString(counts[symbol])))
        .toList();
  }

  /** Commits the next trades. For one thread. */
  void insert() throws SQLException {
    StringJoiner sql =
        new StringJoiner("), (", "INSERT INTO " + Table.TRADE.sqlName + " VALUES (", ")");
    for (int row = 0; row < ROWS_AN_INSERT; row++) {
      advance();
      sql.add(
          trades.id()
              + ", '"
              + trades.symbols().get(trades.symbol())
              + "', "
              + trades.shares()
              + ", "
              + BigDecimal.valueOf(trades.priceCents(), 2)
              + ", '"
              + LocalDateTime.ofInstant(
                  Instant.EPOCH.plus(trades.epochMicros(), ChronoUnit.MICROS), ZoneOffset.UTC)
              + "'");
    }
    ledger.commit(topTen(), () -> Sql.execute(feed, sql.toString()));
  }

  Clients.Request topTenOn(Connection connection) {
    return () -> {
      int oldestAllowed = ledger.acknowledged();
      ledger.check(TOP_TEN, oldestAllowed, Sql.rows(connection, TOP_TEN)::equals);
    };
  }
}
