package io.teraleaf.execution.scan;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.execution.query.Workers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** What all of a node's scans share, and how they run their morsels. */
public final class ScanPool {

  private final ScanCounts counts = new ScanCounts();
  private final DeletedCodes deletedCodes = new DeletedCodes();

  public ScanCounts counts() {
    return counts;
  }

  DeletedCodes deletedCodes() {
    return deletedCodes;
  }

  /** Runs one morsel's work on a thread of the pool. */
  public static <T> CompletableFuture<T> submit(
      Workers threads, Morsel morsel, Function<Morsel, T> work) {
    return threads.submit(() -> read(morsel, work));
  }

  /**
   * Gives each morsel to one of the workers, of which each is used by one thread at a time. Returns
   * or fails only when no worker is running.
   */
  public static void consume(
      Workers threads, List<Morsel> morsels, List<? extends Consumer<Morsel>> workers) {
    threads.share(
        morsels.size(),
        workers.stream()
            .<IntConsumer>map(worker -> index -> give(morsels.get(index), worker))
            .toList());
  }

  /** The JVM reports a mapped file that was cut short, or a bad disk block, as an InternalError. */
  public static <T extends @Nullable Object> T read(Morsel morsel, Function<Morsel, T> work) {
    try {
      return work.apply(morsel);
    } catch (InternalError e) {
      if (morsel instanceof Morsel.InSegment stored) {
        throw SqlException.corruptFile(stored.segment().path(), "it can no longer be read");
      }
      throw e;
    }
  }

  /** As {@link #read}, for work without a result. */
  public static void give(Morsel morsel, Consumer<Morsel> worker) {
    read(
        morsel,
        given -> {
          worker.accept(given);
          return given;
        });
  }
}
