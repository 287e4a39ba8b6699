package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.trades.Trades;
import io.teraleaf.kernels.Kernels;
import io.teraleaf.kernels.PackedInts;
import java.lang.foreign.Arena;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * The engine's counting kernel with nothing around it: the trades' symbol codes are packed in
 * off-heap memory, and each thread counts whole chunks into one array of its own.
 */
public final class BareKernel implements AutoCloseable {
  private static final int CHUNK_ROWS = 1 << 18;
  private static final int WIDTH = PackedInts.widthOf(Trades.SYMBOLS - 1);

  private final Arena arena = Arena.ofShared();
  private final List<PackedInts> chunks = new ArrayList<>();
  private final List<String> symbols;
  private final int threads;
  private final ExecutorService pool;

  public BareKernel(long seed, long rows, int threads) {
    Trades trades = new Trades(seed);
    int[] codes = new int[CHUNK_ROWS];
    for (long first = 0; first < rows; first += CHUNK_ROWS) {
      int count = (int) Math.min(CHUNK_ROWS, rows - first);
      for (int row = 0; row < count; row++) {
        trades.advance();
        codes[row] = trades.symbol();
      }
      chunks.add(PackedInts.allocate(arena, codes, count, WIDTH));
    }
    this.symbols = trades.symbols();
    this.threads = threads;
    this.pool = Executors.newFixedThreadPool(threads);
  }

  /** The answer of the query that these totals stand for. */
  public List<List<String>> topTen(LongBuffer totals) {
    return IntStream.range(0, symbols.size())
        .filter(code -> totals.get(code) > 0)
        .boxed()
        .sorted(Comparator.comparingLong(code -> -totals.get(code)))
        .limit(10)
        .map(code -> List.of(symbols.get(code), Long.toString(totals.get(code))))
        .toList();
  }

  LongBuffer countAll() throws InterruptedException {
    AtomicInteger nextChunk = new AtomicInteger();
    Callable<int[]> worker = () -> countChunks(nextChunk, 1);
    long[] totals = new long[symbols.size()];
    for (Future<int[]> finished : pool.invokeAll(Collections.nCopies(threads, worker))) {
      int[] counts = finished.resultNow();
      for (int code = 0; code < totals.length; code++) {
        totals[code] += counts[code];
      }
    }
    return LongBuffer.wrap(totals);
  }

  /** Counts one of several equal parts of the rows, on the caller's thread. */
  public int[] countPart(int part, int parts) {
    return countChunks(new AtomicInteger(part), parts);
  }

  private int[] countChunks(AtomicInteger next, int step) {
    int[] counts = new int[1 << WIDTH];
    int[] scratch = new int[PackedInts.BLOCK];
    for (int i = next.getAndAdd(step); i < chunks.size(); i = next.getAndAdd(step)) {
      PackedInts chunk = chunks.get(i);
      Kernels.best().countByCode(chunk, 0, chunk.count(), counts, scratch);
    }
    return counts;
  }

  @Override
  public void close() {
    pool.close();
    arena.close();
  }
}
