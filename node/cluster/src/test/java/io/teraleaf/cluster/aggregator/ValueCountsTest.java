package io.teraleaf.cluster.aggregator;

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
