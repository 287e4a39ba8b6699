package io.teraleaf.e2e.bench.start;

import io.teraleaf.e2e.bench.Case;
import java.math.BigDecimal;

/** A query that is timed as a node's first. */
enum FirstQuery {
  COUNT("Count by symbol, top ten"),
  SUM("Sum by symbol, with a price filter that keeps half"),
  SEEK("Seek by primary key"),
  JOIN("Join of a tenth of the trades with their companies");

  final String title;

  FirstQuery(String title) {
    this.title = title;
  }

  String text(long rows, BigDecimal medianPrice) {
    return switch (this) {
      case COUNT -> Case.COUNT.query(medianPrice).orElseThrow();
      case SUM -> Case.FILTERED_SUM.query(medianPrice).orElseThrow();
      case SEEK -> "SELECT * FROM trade WHERE id = " + Math.ceilDiv(rows, 3);
      case JOIN ->
          """
          SELECT sector, COUNT(*), SUM(shares) FROM trade JOIN company USING (stock_symbol)
          WHERE id <= %d AND listed_year < 1990 GROUP BY sector ORDER BY sector
          """
              .formatted(Math.ceilDiv(rows, 10));
    };
  }
}
