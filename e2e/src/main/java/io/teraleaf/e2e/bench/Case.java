package io.teraleaf.e2e.bench;

import java.math.BigDecimal;
import java.util.Optional;

/** A row of the report. */
public enum Case {
  COUNT("Count by symbol, top ten, shuffled", 10, Table.TRADE),
  SUM("Sum of shares by symbol, shuffled", 6, Table.TRADE),
  FILTERED_SUM("The same, with a price filter that keeps half", 4, Table.TRADE),
  FOUR_VALUES("Count by a four-value column", 30, Table.ORDERS),
  FILTERED_COUNT("Filtered count", 10, Table.TRADE),
  SORTED("Count by symbol, table sorted by symbol", 50, Table.TRADE_BY_SYMBOL),
  SIZE("Size on disk", 0.2, Table.TRADE),
  LOAD("CSV load", 0.5, Table.TRADE);

  public final String title;

  /** The least multiple of DuckDB's rate or, for {@link #SIZE}, the largest share of the CSV. */
  final double target;

  public final Table table;

  Case(String title, double target, Table table) {
    this.title = title;
    this.target = target;
    this.table = table;
  }

  /** The text that both engines run, if this case is a query. Ties are broken by the key. */
  public Optional<String> query(BigDecimal medianPrice) {
    String source = table.sqlName;
    String filtered = source + " WHERE share_price > " + medianPrice;
    return switch (this) {
      case COUNT, SORTED -> Optional.of(topTen("stock_symbol", "COUNT(*)", source));
      case SUM -> Optional.of(topTen("stock_symbol", "SUM(shares)", source));
      case FILTERED_SUM -> Optional.of(topTen("stock_symbol", "SUM(shares)", filtered));
      case FOUR_VALUES -> Optional.of(topTen("order_type", "COUNT(*)", source));
      case FILTERED_COUNT -> Optional.of("SELECT COUNT(*) FROM " + filtered);
      case SIZE, LOAD -> Optional.empty();
    };
  }

  private static String topTen(String key, String aggregate, String source) {
    return "SELECT %s, %s AS total FROM %s GROUP BY %s ORDER BY total DESC, %s LIMIT 10"
        .formatted(key, aggregate, source, key, key);
  }
}
