package io.teraleaf.server.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.sql.statement.Digest;
import java.time.InstantSource;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShapeTableTest {
  private static final Caller ANN = new Caller(1, "ann");

  private final ShapeTable table = new ShapeTable(8, InstantSource.system());

  private void run(String shape, long nanos, long endNanos) {
    table.add(ANN, new Digest(shape.hashCode(), null, shape), nanos, endNanos, false, 2, 0);
  }

  private long sum(ToLongFunction<Figures> figure) {
    return table.list().stream().map(Shape::figures).mapToLong(figure).sum();
  }

  @Test
  void costlyAndFrequentShapesOutlastAFloodOfOthers() {
    run("costly", 1_000_000, 0);
    for (int round = 1; round <= 100; round++) {
      run("frequent", 1, round);
      run("once " + round, 1000, round);
    }
    Map<String, Long> calls =
        table.list().stream()
            .collect(Collectors.toMap(row -> row.digest().text(), row -> row.figures().calls()));
    assertThat(calls)
        .hasSizeLessThanOrEqualTo(9)
        .containsEntry("costly", 1L)
        .containsEntry("frequent", 100L)
        .containsKey("(other statements)");
    assertThat(sum(Figures::totalNanos)).isEqualTo(1_100_100);
  }

  @Test
  void noRunIsLostWhileThreadsRaceWithEviction() {
    try (ExecutorService threads = Executors.newFixedThreadPool(4)) {
      for (int thread = 0; thread < 4; thread++) {
        Random random = new Random(thread);
        threads.execute(() -> {
          for (int run = 0; run < 20_000; run++) {
            run("shape " + random.nextInt(run % 50 == 0 ? 100 : 3), 10, run);
          }
        });
      }
    }
    assertThat(sum(Figures::calls)).isEqualTo(80_000);
    assertThat(sum(Figures::rowsReturned)).isEqualTo(160_000);
  }

  @ParameterizedTest
  @ValueSource(longs = {1_000, 37_000, 5_000_000, 3_000_000_000L})
  void percentilesAreWithinAQuarter(long stepNanos) {
    Figures figures = new Figures();
    LongStream.rangeClosed(1, 1000).forEach(step -> figures.add(step * stepNanos, false, 0, 0));
    for (int percent : new int[] {50, 95, 99}) {
      assertThat(figures.percentileNanos(percent))
          .isCloseTo(10L * percent * stepNanos, Assertions.within(10L * percent * stepNanos / 4));
    }
    assertThat(figures.percentileNanos(100)).isEqualTo(1000 * stepNanos);
  }
}
