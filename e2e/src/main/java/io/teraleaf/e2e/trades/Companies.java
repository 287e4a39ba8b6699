package io.teraleaf.e2e.trades;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A row for each traded symbol, so that the demo has something to join. */
public final class Companies {
  public static final String COLUMNS =
      "stock_symbol CHAR(5), sector VARCHAR(20), listed_year SMALLINT";

  private static final List<String> SECTORS =
      List.of("Energy", "Finance", "Health", "Industry", "Retail", "Technology", "Utilities");
  private static final int FIRST_YEAR = 1985;
  private static final int YEARS = 40;

  private Companies() {}

  /** The rows as they follow VALUES. Every sector has about ten companies of every year. */
  public static String values(List<String> symbols) {
    return IntStream.range(0, symbols.size())
        .mapToObj(i ->
            "('"
                + symbols.get(i)
                + "', '"
                + SECTORS.get(i % SECTORS.size())
                + "', "
                + (FIRST_YEAR + i % YEARS)
                + ")")
        .collect(Collectors.joining(", "));
  }
}
