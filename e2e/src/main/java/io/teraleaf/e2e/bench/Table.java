package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.trades.LineWriter;
import io.teraleaf.e2e.trades.OrderLines;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import org.jspecify.annotations.Nullable;

/** A table that both engines load from the same CSV file. */
public enum Table {
  TRADE("trade", Trades.COLUMNS, "trades", null),
  TRADE_BY_SYMBOL("trade_by_symbol", Trades.COLUMNS, "trades", "stock_symbol"),
  ORDERS("orders", OrderLines.COLUMNS, "orders", null);

  public final String sqlName;
  public final String columns;
  final String csvName;
  public final @Nullable String sortKey;

  Table(String sqlName, String columns, String csvName, @Nullable String sortKey) {
    this.sqlName = sqlName;
    this.columns = columns;
    this.csvName = csvName;
    this.sortKey = sortKey;
  }

  public LineWriter lines(long seed) {
    return switch (this) {
      case TRADE, TRADE_BY_SYMBOL -> new TradeLines(seed);
      case ORDERS -> new OrderLines(seed);
    };
  }
}
