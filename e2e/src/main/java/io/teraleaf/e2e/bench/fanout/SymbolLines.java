package io.teraleaf.e2e.bench.fanout;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.teraleaf.e2e.trades.LineWriter;
import io.teraleaf.e2e.trades.TradeLines;
import io.teraleaf.e2e.trades.Trades;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Ids and the trades' symbols as CSV. It counts them, and so knows the top ten. */
final class SymbolLines implements LineWriter {
  static final String COLUMNS = "id BIGINT, stock_symbol CHAR(5), SHARD KEY (id)";

  record Row(long id, int symbol) {}

  private final List<String> names;
  private final byte[][] symbols;
  private final Supplier<Row> rows;
  private final long[] counts = new long[Trades.SYMBOLS];

  SymbolLines(List<String> names, Supplier<Row> rows) {
    this.names = names;
    this.rows = rows;
    symbols = names.stream().map(text -> text.getBytes(US_ASCII)).toArray(byte[][]::new);
  }

  static SymbolLines ofTrades(long seed) {
    Trades trades = new Trades(seed);
    return new SymbolLines(
        trades.symbols(),
        () -> {
          trades.advance();
          return new Row(trades.id(), trades.symbol());
        });
  }

  @Override
  public int write(byte[] buffer, int position) {
    Row row = rows.get();
    counts[row.symbol()]++;
    int at = TradeLines.writeNumber(buffer, position, row.id());
    buffer[at++] = ',';
    at = TradeLines.writeBytes(buffer, at, symbols[row.symbol()]);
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
        .map(code -> List.of(names.get(code), Long.toString(counts[code])))
        .toList();
  }
}
