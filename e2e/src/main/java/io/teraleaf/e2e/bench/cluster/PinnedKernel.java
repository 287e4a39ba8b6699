package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.bench.BareKernel;
import io.teraleaf.e2e.node.Programs;
import io.teraleaf.e2e.trades.Trades;
import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/**
 * The bare counting kernel with its rows divided as leaves divide them: a fixed part for each
 * processor. It shows what the machine lets a second core add.
 */
final class PinnedKernel implements AutoCloseable {
  private final BareKernel kernel;
  private final List<ExecutorService> threads = new ArrayList<>();

  PinnedKernel(long seed, long rows, List<Integer> processors) throws InterruptedException {
    kernel = new BareKernel(seed, rows, 1);
    for (int processor : processors) {
      threads.add(Executors.newSingleThreadExecutor(Thread.ofPlatform().daemon().factory()));
      await(threads.getLast().submit(() -> bindThisThread(processor)));
    }
  }

  private static String bindThisThread(int processor) throws IOException, InterruptedException {
    Path thread = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName();
    return Programs.outputOf(
        List.of("taskset", "--pid", "--cpu-list", "" + processor, "" + thread));
  }

  /** Counts all rows on so many of the processors, and gives the top ten. */
  List<List<String>> topTenOn(int processors) throws InterruptedException {
    List<Future<int[]>> parts =
        IntStream.range(0, processors)
            .mapToObj(part -> threads.get(part).submit(() -> kernel.countPart(part, processors)))
            .toList();
    long[] totals = new long[Trades.SYMBOLS];
    for (Future<int[]> part : parts) {
      int[] counts = await(part);
      Arrays.setAll(totals, code -> totals[code] + counts[code]);
    }
    return kernel.topTen(LongBuffer.wrap(totals));
  }

  private static <T> T await(Future<T> result) throws InterruptedException {
    try {
      return result.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  @Override
  public void close() {
    threads.forEach(ExecutorService::close);
    kernel.close();
  }
}
