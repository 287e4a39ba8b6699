package io.teraleaf.client.plan;

import io.teraleaf.client.value.Numeral;
import org.jspecify.annotations.Nullable;

/** The room that some numbers need. */
final class Digits {
  private static final int FAST_PRECISION = 18;
  private static final int WIDE_PRECISION = 38;
  private static final int MAX_PRECISION = 65;
  private static final int MAX_SCALE = 30;

  /** Longer fractions of differing lengths come from printing binary floating point. */
  private static final int USUAL_SCALE = 9;

  private int wholeDigits;
  private int minScale = Integer.MAX_VALUE;
  private int maxScale;
  private boolean exponent;
  private boolean beyondLong;
  private boolean beyondDouble;

  void add(Numeral number) {
    wholeDigits = Math.max(wholeDigits, number.wholeDigits());
    minScale = Math.min(minScale, number.scale());
    maxScale = Math.max(maxScale, number.scale());
    exponent |= number.hasExponent();
    beyondLong = beyondLong || !number.fitsLong();
    beyondDouble = beyondDouble || !number.fitsDouble();
  }

  void add(Digits other) {
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    minScale = Math.min(minScale, other.minScale);
    maxScale = Math.max(maxScale, other.maxScale);
    exponent |= other.exponent;
    beyondLong |= other.beyondLong;
    beyondDouble |= other.beyondDouble;
  }

  /** A type that keeps every digit, if there is one. */
  @Nullable String sqlType() {
    if (!beyondLong && !exponent) {
      return "BIGINT";
    }
    if (!beyondDouble && (exponent || (maxScale > USUAL_SCALE && minScale < maxScale))) {
      return "DOUBLE";
    }
    for (int precision : new int[] {FAST_PRECISION, WIDE_PRECISION, MAX_PRECISION}) {
      if (wholeDigits + maxScale <= precision && maxScale <= MAX_SCALE) {
        return "DECIMAL(%d,%d)".formatted(precision, maxScale);
      }
    }
    return exponent ? "DOUBLE" : null;
  }
}
