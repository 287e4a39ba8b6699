package io.teraleaf.core.order;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadSortTest {
  private static final int ROWS = 40_000;

  @ParameterizedTest
  @ValueSource(ints = {25, 40, 52, 53, 63, 64})
  void ordersAsAStableComparisonSortDoes(int bits) {
    Random random = new Random(bits);
    long[] values = new long[ROWS];
    for (int row = 0; row < ROWS; row++) {
      // Some repeat an earlier value, or differ from it only in bits that are not packed.
      values[row] =
          row > 0 && random.nextInt(8) == 0
              ? values[random.nextInt(row)] ^ random.nextInt(3)
              : random.nextLong() >> (Long.SIZE - bits);
    }
    assertThat(SpreadSort.order(values, ROWS))
        .isEqualTo(
            IntStream.range(0, ROWS)
                .boxed()
                .sorted(Comparator.comparingLong(row -> values[row]))
                .mapToInt(row -> row)
                .toArray());
  }

  @Test
  void leavesCrowdedValuesToTheOtherSort() {
    long[] values = new Random(1).longs(ROWS).toArray();
    Arrays.fill(values, 0, 100, 7);
    assertThat(SpreadSort.order(values, ROWS)).isNull();
  }
}
