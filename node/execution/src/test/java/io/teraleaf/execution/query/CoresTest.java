package io.teraleaf.execution.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CoresTest {
  @Test
  void workInTheMiddleOfAMorselMakesWayForAnotherStatement() {
    try (Cores cores = new Cores(1)) {
      CompletableFuture<Boolean> other = new CompletableFuture<>();
      CompletableFuture<Boolean> endless =
          new Workers(cores, Long.MAX_VALUE)
              .submit(() -> {
                while (!other.isDone()) {
                  Cores.giveWay();
                }
                return true;
              });
      assertThat(new Workers(cores, Long.MAX_VALUE).submit(() -> other.complete(true)).join())
          .isTrue();
      assertThat(endless.join()).isTrue();
    }
  }

  @Test
  void aLongWaitLeavesTheCoreToOthers() {
    try (Cores cores = new Cores(1)) {
      Workers workers = new Workers(cores, Long.MAX_VALUE);
      Semaphore reader = new Semaphore(0);
      CompletableFuture<Boolean> waiting =
          workers.submit(() -> {
            workers.withStandIn(reader::acquireUninterruptibly);
            return true;
          });
      workers.share(1, List.of(_ -> reader.release()));
      assertThat(waiting.join()).isTrue();
    }
  }

  @Test
  void manyStatementsThatMakeWayForEachOtherDoEachTaskOnce() {
    AtomicInteger sum = new AtomicInteger();
    IntConsumer task =
        number -> {
          for (long start = System.nanoTime(); System.nanoTime() - start < 1_500_000; ) {
            Cores.giveWay();
          }
          sum.addAndGet(number);
        };
    try (Cores cores = new Cores(2);
        ExecutorService clients = Executors.newCachedThreadPool()) {
      IntStream.range(0, 10)
          .forEach(
              _ -> clients.execute(() -> new Workers(cores, Long.MAX_VALUE).forEach(10, task)));
    }
    assertThat(sum).hasValue(10 * 45);
  }

  @Test
  void aStatementUsesNoMoreThreadsThanItHasMegabytes() {
    try (Cores cores = new Cores(3)) {
      assertThat(List.of(1024L, 2L << 20, Long.MAX_VALUE))
          .extracting(bytes -> new Workers(cores, bytes).threads())
          .containsExactly(1, 2, 3);
    }
  }

  @Test
  void workIsRefusedOnceTheyAreClosed() {
    Cores cores = new Cores(1);
    cores.close();
    assertThatThrownBy(() -> new Workers(cores, Long.MAX_VALUE).forEach(2, _ -> {}))
        .hasMessageContaining("shutdown");
  }
}
