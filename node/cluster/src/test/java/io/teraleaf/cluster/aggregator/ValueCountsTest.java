package io.teraleaf.cluster.aggregator;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.sql.session.ValueStatistics;
import java.util.List;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueCountsTest {
  private static final int ROWS = 6_000_000;
  private static final int SAMPLED = 16_384;

  private static ValueStatistics sampled(LongUnaryOperator valueOfRow) {
    long[] values =
        new Random(1).longs(0, ROWS).distinct().limit(SAMPLED).map(valueOfRow).toArray();
    return ValueCounts.of(Batch.of(LongVector.of(values)), List.of(SqlType.BIGINT), ROWS);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 25, 10_000, 200_000, 1_500_000, ROWS})
  void countsEvenlySpreadValuesToWithinAQuarter(int distinct) {
    ValueStatistics values = sampled(row -> row % distinct);
    assertThat(values.distinct()).isBetween(0.75 * distinct, 1.25 * distinct);
    assertThat(values.skewed()).isFalse();
  }

  @Test
  void noticesOneCommonValueAmongRareOnes() {
    assertThat(sampled(row -> row % 100 == 0 ? 0 : row).skewed()).isTrue();
  }

  @Test
  void aNullIsNoValue() {
    ColumnVector column =
        ColumnVector.of(Layout.LONG, List.of(Value.NULL, Value.of(1), Value.of(1), Value.of(2)));
    assertThat(ValueCounts.of(Batch.of(column), List.of(SqlType.BIGINT), 4))
        .isEqualTo(new ValueStatistics(2, 0.25, false));
  }
}
