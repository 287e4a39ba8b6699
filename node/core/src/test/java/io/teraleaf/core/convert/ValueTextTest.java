package io.teraleaf.core.convert;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueTextTest {
  private final Random random = new Random(3);

  @ParameterizedTest
  @CsvSource({
    "1e15, 1e15",
    "1e14, 100000000000000",
    "1e-15, 0.000000000000001",
    "1e-16, 1e-16",
    "1234567890123456.7, 1234567890123456.8",
    "1234567890123456, 1.234567890123456e15",
    "-0.0, -0",
    "5e-324, 5e-324",
    "2e23, 2e23",
    "-0.1, -0.1",
    "1.7976931348623157e308, 1.7976931348623157e308"
  })
  void doublesUseMySqlsNotation(double value, String text) {
    assertThat(ValueText.of(SqlType.DOUBLE, Value.of(value))).isEqualTo(text);
  }

  @Test
  void floatingNumbersHaveTheDigitsThatJavaPrints() {
    for (int i = 0; i < 30_000; i++) {
      long digits = random.nextLong() >> random.nextInt(64);
      double value = BigDecimal.valueOf(digits, random.nextInt(-10, 30)).doubleValue();
      assertThat(new BigDecimal(ValueText.of(SqlType.DOUBLE, Value.of(value))))
          .isEqualByComparingTo(Double.toString(value));
      float single = (float) value;
      assertThat(new BigDecimal(ValueText.of(SqlType.FLOAT, Value.of((double) single))))
          .isEqualByComparingTo(Float.toString(single));
    }
  }

  @Test
  void decimalsAgreeWithBigDecimal() {
    for (int i = 0; i < 20_000; i++) {
      long digits = i < 31 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
      int scale = i % 31;
      assertThat(ValueText.of(SqlType.decimal(40, scale), Value.of(digits)))
          .isEqualTo(BigDecimal.valueOf(digits, scale).toPlainString());
    }
  }
}
