package io.teraleaf.e2e.trades;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TradesTest {
  private static final int ROWS = 100_000;

  @Test
  void linesSpellTheTradesOfTheirSeed() throws IOException {
    List<String> lines = csv(7).lines().toList();
    assertThat(lines).hasSize(ROWS);
    Trades trades = new Trades(7);
    long previousMicros = 0;
    for (int row = 0; row < ROWS; row++) {
      trades.advance();
      String[] fields = lines.get(row).split(",", -1);
      assertThat(fields)
          .hasSize(5)
          .startsWith(
              Integer.toString(row + 1),
              trades.symbols().get(trades.symbol()),
              Integer.toString(trades.shares()),
              BigDecimal.valueOf(trades.priceCents(), 2).toString());
      assertThat(Instant.parse(fields[4].replace(' ', 'T') + "Z"))
          .isEqualTo(Instant.EPOCH.plusNanos(trades.epochMicros() * 1000));
      assertThat(trades.epochMicros()).isGreaterThan(previousMicros);
      previousMicros = trades.epochMicros();
    }
    assertThat(csv(8).lines().limit(10)).doesNotContainAnyElementsOf(lines.subList(0, 10));
  }

  @Test
  void symbolsAreSkewedAndShuffledAndLotsAreRound() {
    Trades trades = new Trades(1);
    int[] counts = new int[Trades.SYMBOLS];
    Set<Integer> lots = new HashSet<>();
    int repeats = 0;
    for (int row = 0; row < ROWS; row++) {
      int previous = trades.symbol();
      trades.advance();
      counts[trades.symbol()]++;
      lots.add(trades.shares());
      repeats += trades.symbol() == previous ? 1 : 0;
    }
    Arrays.sort(counts);
    assertThat(counts[Trades.SYMBOLS - 1]).isBetween(ROWS / 40, ROWS / 25);
    assertThat(counts[Trades.SYMBOLS / 50]).isPositive();
    assertThat(repeats).isLessThan(ROWS / 100);
    assertThat(lots).containsOnly(100, 200, 300, 400, 500, 600, 700, 800, 900, 1000);
  }

  @Test
  void theMedianPriceIsTheMiddleOne() {
    Trades trades = new Trades(3);
    int[] cents = new int[1001];
    for (int row = 0; row < cents.length; row++) {
      trades.advance();
      cents[row] = trades.priceCents();
    }
    Arrays.sort(cents);
    assertThat(Trades.medianPrice(3, cents.length)).isEqualTo(BigDecimal.valueOf(cents[500], 2));
  }

  private static String csv(long seed) throws IOException {
    return new String(new CsvStream(new TradeLines(seed), ROWS, _ -> {}).readAllBytes(), US_ASCII);
  }
}
