package io.teraleaf.execution.function.exact;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WideNumberTest {
  private static final List<RoundingMode> MODES =
      List.of(RoundingMode.DOWN, RoundingMode.HALF_UP, RoundingMode.FLOOR, RoundingMode.CEILING);

  @ParameterizedTest
  @ValueSource(longs = {1, 2})
  void agreesWithBigInteger(long seed) {
    Random random = new Random(seed);
    for (int i = 0; i < 20_000; i++) {
      BigInteger left = awkward(random);
      BigInteger right = awkward(random);
      Supplier<String> operands = () -> left + " and " + right;
      check(wide(left).add(wide(right)), left.add(right), operands);
      check(wide(left).multiply(wide(right)), left.multiply(right), operands);
      check(wide(left).negate(), left.negate(), operands);
      if (right.signum() != 0) {
        RoundingMode mode = MODES.get(i % MODES.size());
        BigInteger quotient =
            new BigDecimal(left).divide(new BigDecimal(right), mode).toBigIntegerExact();
        check(wide(left).divide(wide(right), mode), quotient, operands);
        check(wide(left).remainder(wide(right)), left.remainder(right), operands);
      }
      int digits = random.nextInt(45);
      assertThat(wide(left).fitsDigits(digits))
          .as(operands)
          .isEqualTo(left.abs().compareTo(BigInteger.TEN.pow(digits)) < 0);
      if (left.bitLength() < 64 && right.bitLength() < 64) {
        assertThat(Narrow.less(left.longValue(), right.longValue()) == 1)
            .as(operands)
            .isEqualTo(left.compareTo(right) < 0);
      }
    }
  }

  @Test
  void narrowDivisionRoundsHalfAwayFromZero() {
    long[] values = {
      Long.MIN_VALUE, Long.MIN_VALUE / 2, -3, -2, 1, 2, 3, 5, Long.MAX_VALUE / 2 + 1, Long.MAX_VALUE
    };
    for (long dividend : values) {
      for (long divisor : values) {
        assertThat(Narrow.divideRounded(dividend, divisor))
            .isEqualTo(
                BigDecimal.valueOf(dividend)
                    .divide(BigDecimal.valueOf(divisor), RoundingMode.HALF_UP)
                    .longValueExact());
      }
    }
  }

  private static void check(WideNumber actual, BigInteger expected, Supplier<String> operands) {
    assertThat(List.of(actual.toBigInteger(), actual.signum(), actual.fitsLong()))
        .as(operands)
        .isEqualTo(List.of(expected, expected.signum(), expected.bitLength() < 64));
  }

  private static WideNumber wide(BigInteger value) {
    return new WideNumber().set(value);
  }

  /** Random bits, or the neighbours of a power of two or ten, where carries go wrong. */
  private static BigInteger awkward(Random random) {
    BigInteger nudge = BigInteger.valueOf(random.nextInt(3) - 1);
    BigInteger magnitude =
        switch (random.nextInt(5)) {
          case 0 ->
              BigInteger.ONE.shiftLeft(32 * random.nextInt(1, 5) - random.nextInt(2)).add(nudge);
          case 1 ->
              BigInteger.ONE
                  .shiftLeft(random.nextInt(130))
                  .subtract(BigInteger.ONE.shiftLeft(random.nextInt(100)))
                  .add(nudge);
          case 2 -> BigInteger.TEN.pow(random.nextInt(42)).add(nudge);
          default -> new BigInteger(random.nextInt(135), random);
        };
    return random.nextBoolean() ? magnitude : magnitude.negate();
  }
}
