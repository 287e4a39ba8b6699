package io.teraleaf.e2e.trades;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Trades as lines like {@code 17,KXR,300,41.07,2025-01-06 09:30:00.003921}. */
public final class TradeLines implements LineWriter {
  private static final DateTimeFormatter SECOND =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.", Locale.ROOT);

  private final Trades trades;
  private final byte[][] symbols;
  private long formattedSecond = Long.MIN_VALUE;
  private byte[] secondText = {};

  public TradeLines(long seed) {
    trades = new Trades(seed);
    symbols = trades.symbols().stream().map(text -> text.getBytes(US_ASCII)).toArray(byte[][]::new);
  }

  @Override
  public int write(byte[] buffer, int position) {
    trades.advance();
    int at = writeNumber(buffer, position, trades.id());
    buffer[at++] = ',';
    at = writeBytes(buffer, at, symbols[trades.symbol()]);
    buffer[at++] = ',';
    at = writeNumber(buffer, at, trades.shares());
    buffer[at++] = ',';
    at = writeNumber(buffer, at, trades.priceCents() / 100);
    buffer[at++] = '.';
    at = writeDigits(buffer, at, trades.priceCents() % 100, 2);
    buffer[at++] = ',';
    at = writeBytes(buffer, at, textOfSecond(trades.epochMicros() / 1_000_000));
    at = writeDigits(buffer, at, trades.epochMicros() % 1_000_000, 6);
    buffer[at++] = '\n';
    return at;
  }

  private byte[] textOfSecond(long epochSecond) {
    if (epochSecond != formattedSecond) {
      formattedSecond = epochSecond;
      secondText =
          SECOND
              .format(LocalDateTime.ofEpochSecond(epochSecond, 0, ZoneOffset.UTC))
              .getBytes(US_ASCII);
    }
    return secondText;
  }

  public static int writeBytes(byte[] buffer, int position, byte[] bytes) {
    System.arraycopy(bytes, 0, buffer, position, bytes.length);
    return position + bytes.length;
  }

  public static int writeNumber(byte[] buffer, int position, long number) {
    int digits = 1;
    for (long limit = 10; number >= limit; limit *= 10) {
      digits++;
    }
    return writeDigits(buffer, position, number, digits);
  }

  private static int writeDigits(byte[] buffer, int position, long number, int digits) {
    long rest = number;
    for (int at = position + digits - 1; at >= position; at--) {
      buffer[at] = (byte) ('0' + rest % 10);
      rest /= 10;
    }
    return position + digits;
  }
}
