package io.teraleaf.execution.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Hashes;
import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The estimates keep their stated errors, also when they are merged from parts. */
class SketchesTest {
  private static final int PARTS = 7;

  @ParameterizedTest
  @ValueSource(ints = {1, 1024, 1025, 6000, 40_000, 600_000})
  void distinctCountsAreCloseAndDoNotDependOnTheParts(int count) {
    DistinctSketch whole = new DistinctSketch();
    DistinctSketch merged = new DistinctSketch();
    for (int part = 0; part < PARTS; part++) {
      DistinctSketch own = new DistinctSketch();
      // The parts overlap, and differ in size.
      for (int value = 0; value < count; value += part + 1) {
        own.add(Hashes.mix(value));
        whole.add(Hashes.mix(value));
      }
      ByteWriter state = new ByteWriter();
      own.write(state);
      merged.merge(new ByteReader(state.toByteArray()));
    }
    assertThat(merged.estimate()).isEqualTo(whole.estimate());
    assertThat(Math.abs(whole.estimate() - count))
        .isLessThanOrEqualTo(count <= 1024 ? 0 : count / 40);
    assertThat(whole.retainedBytes()).isLessThan(17_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7919, 299_999})
  void percentilesAreWithinOnePercentOfTheirRank(int stride) {
    int count = 300_000;
    PercentileSketch merged = new PercentileSketch(500);
    for (int part = 0; part < PARTS; part++) {
      PercentileSketch own = new PercentileSketch(500);
      for (long row = (long) part * count / PARTS; row < (part + 1L) * count / PARTS; row++) {
        own.add((double) (row * stride % count));
      }
      ByteWriter state = new ByteWriter();
      own.write(state);
      merged.merge(new ByteReader(state.toByteArray()));
    }
    for (int percent = 0; percent <= 100; percent++) {
      assertThat(merged.at(new Fraction(BigDecimal.valueOf(percent, 2))))
          .isBetween((percent - 1) * count / 100.0, (percent + 1) * count / 100.0);
    }
    assertThat(merged.retainedBytes()).isLessThan(64_000);
  }
}
