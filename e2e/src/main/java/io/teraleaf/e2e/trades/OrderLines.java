package io.teraleaf.e2e.trades;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Orders as lines of one column: the order's type, one of four, in random order. */
public final class OrderLines implements LineWriter {
  public static final String COLUMNS = "order_type VARCHAR(10)";

  private static final byte[][] LINES =
      Stream.of("market", "limit", "stop", "stop_limit")
          .map(type -> (type + "\n").getBytes(US_ASCII))
          .toArray(byte[][]::new);

  private final SplittableRandom random;

  public OrderLines(long seed) {
    random = new SplittableRandom(seed);
  }

  @Override
  public int write(byte[] buffer, int position) {
    byte[] line = LINES[random.nextInt(LINES.length)];
    System.arraycopy(line, 0, buffer, position, line.length);
    return position + line.length;
  }
}
