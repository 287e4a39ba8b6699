package io.teraleaf.e2e.bench.fanout;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.e2e.trades.LineWriter;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The trades' ids and symbols as CSV. It counts them, and so knows the top ten. */
final class SymbolLines implements LineWriter {
  static final String COLUMNS = "id BIGINT, stock_symbol CHAR(5), SHARD KEY (id)";

  private final Trades trades;
  private final byte[][] symbols;
  private final long[] counts = new long[Trades.SYMBOLS];

  SymbolLines(long seed) {
    trades = new Trades(seed);
    symbols = trades.symbols().stream().map(text -> text.getBytes(US_ASCII)).toArray(byte[][]::new);
  }

  @Override
  public int write(byte[] buffer, int position) {
    trades.advance();
    counts[trades.symbol()]++;
    int at = TradeLines.writeNumber(buffer, position, trades.id());
    buffer[at++] = ',';
    at = TradeLines.writeBytes(buffer, at, symbols[trades.symbol()]);
    buffer[at++] = '\n';
    return at;
  }

  /** Of the lines so far. */
  List<List<String>> topTen() {
    return IntStream.range(0, counts.length)
        .filter(code -> counts[code] > 0)
        .boxed()
        .sorted(Comparator.comparingLong(code -> -counts[code]))
        .limit(10)
        .map(code -> List.of(trades.symbols().get(code), Long.toString(counts[code])))
        .toList();
  }
}
