package io.teraleaf.e2e.trades;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * An endless, seeded sequence of trades, read as a cursor.
 *
 * <p>Each trade draws its symbol independently, so symbols come in random order. The company of
 * rank r trades in proportion to 1 / (r + 5), which gives the largest about 3% of all trades. Its
 * price walks at random within 5% of its own level.
 */
public final class Trades {
  public static final String COLUMNS =
      "id BIGINT, stock_symbol CHAR(5), shares DECIMAL(18,4), share_price DECIMAL(18,4),"
          + " trade_time DATETIME(6)";
  public static final int SYMBOLS = 3000;

  private static final int MIN_LEVEL_CENTS = 200;
  private static final int MAX_LEVEL_CENTS = 50_000;
  private static final int BAND_DIVISOR = 20;

  public static final int MAX_PRICE_CENTS = MAX_LEVEL_CENTS + MAX_LEVEL_CENTS / BAND_DIVISOR;

  /** Without vowels, no symbol spells a word. */
  private static final String LETTERS = "BCDFGHJKLMNPQRSTVWXZ";

  private static final int RANK_OFFSET = 5;
  private static final int DRAW_SLOTS = 1 << 18;

  /** On average this puts 100 million trades in a trading day of six and a half hours. */
  private static final int MAX_GAP_MICROS = 467;

  private static final LocalDateTime OPENING = LocalDateTime.of(2025, 1, 6, 9, 30);

  private final SplittableRandom random;
  private final List<String> symbols;
  private final short[] symbolOfSlot = new short[DRAW_SLOTS];
  private final int[] levelCents = new int[SYMBOLS];
  private final int[] lastCents;

  private long id;
  private int symbol;
  private int shares;
  private long epochMicros = OPENING.toEpochSecond(ZoneOffset.UTC) * 1_000_000;

  public Trades(long seed) {
    random = new SplittableRandom(seed);
    List<String> bySize = inventSymbols(random);
    symbols = bySize.stream().sorted().toList();
    double total = IntStream.range(0, SYMBOLS).mapToDouble(Trades::weight).sum();
    double cumulative = 0;
    int from = 0;
    for (int rank = 0; rank < SYMBOLS; rank++) {
      int index = Collections.binarySearch(symbols, bySize.get(rank));
      cumulative += weight(rank);
      int to = (int) Math.round(cumulative / total * DRAW_SLOTS);
      Arrays.fill(symbolOfSlot, from, to, (short) index);
      from = to;
      double spread = (double) MAX_LEVEL_CENTS / MIN_LEVEL_CENTS;
      levelCents[index] = (int) (MIN_LEVEL_CENTS * StrictMath.pow(spread, random.nextDouble()));
    }
    lastCents = levelCents.clone();
  }

  /** Moves to the next trade. */
  public void advance() {
    id++;
    symbol = symbolOfSlot[random.nextInt(DRAW_SLOTS)];
    shares = 100 * random.nextInt(1, 11);
    epochMicros += random.nextInt(1, MAX_GAP_MICROS + 1);
    int level = levelCents[symbol];
    int band = level / BAND_DIVISOR;
    lastCents[symbol] =
        Math.clamp(lastCents[symbol] + random.nextLong(-2, 3), level - band, level + band);
  }

  /** All symbols, in alphabetical order. */
  public List<String> symbols() {
    return symbols;
  }

  public long id() {
    return id;
  }

  /** An index into {@link #symbols}. */
  public int symbol() {
    return symbol;
  }

  public int shares() {
    return shares;
  }

  public int priceCents() {
    return lastCents[symbol];
  }

  public long epochMicros() {
    return epochMicros;
  }

  /** The lowest price that at least half of the first {@code rows} trades do not exceed. */
  public static BigDecimal medianPrice(long seed, long rows) {
    Trades trades = new Trades(seed);
    long[] tradesAtPrice = new long[MAX_PRICE_CENTS + 1];
    for (long row = 0; row < rows; row++) {
      trades.advance();
      tradesAtPrice[trades.priceCents()]++;
    }
    int cents = 0;
    for (long atOrBelow = 0; 2 * atOrBelow < rows; atOrBelow += tradesAtPrice[cents]) {
      cents++;
    }
    return BigDecimal.valueOf(cents, 2);
  }

  private static double weight(int rank) {
    return 1.0 / (rank + RANK_OFFSET);
  }

  private static List<String> inventSymbols(SplittableRandom random) {
    Set<String> invented = new LinkedHashSet<>();
    while (invented.size() < SYMBOLS) {
      StringBuilder symbol = new StringBuilder();
      for (int left = random.nextInt(3, 6); left > 0; left--) {
        symbol.append(LETTERS.charAt(random.nextInt(LETTERS.length())));
      }
      invented.add(symbol.toString());
    }
    return List.copyOf(invented);
  }
}
