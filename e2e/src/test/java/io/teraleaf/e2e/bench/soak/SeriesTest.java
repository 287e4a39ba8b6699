package io.teraleaf.e2e.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SeriesTest {
  private static final long MB = 1_000_000;

  @Test
  void aSlowLeakAboveALargeBaseIsNotLevel() {
    assertThat(heap(sample -> 40 * MB + sample * MB / 2).isLevel()).isFalse();
  }

  @Test
  void earlyGrowthASawtoothAndOnePeakAreLevel() {
    assertThat(heap(sample -> Math.min(sample, 25) * 4L * MB).isLevel()).isTrue();
    assertThat(heap(sample -> (40 + sample % 9 * 10) * MB).isLevel()).isTrue();
    assertThat(heap(sample -> (sample == 80 ? 400 : 40) * MB).isLevel()).isTrue();
  }

  private static Series heap(IntToLongFunction bytes) {
    Series series = new Series(Resource.LIVE_HEAP_BYTES);
    IntStream.range(0, 81).mapToLong(bytes).forEach(series::add);
    return series;
  }
}
