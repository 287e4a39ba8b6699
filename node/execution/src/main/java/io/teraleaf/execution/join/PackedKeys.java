package io.teraleaf.execution.join;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.IntegerRange;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.sql.plan.Plan;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Integer keys as the digits of one number, each counted from the build side's lowest value.
 * Different keys have different codes.
 */
final class PackedKeys implements KeyCodes {
  private final long[] lowest;
  private final long[] radixes;
  private final long limit;

  private PackedKeys(long[] lowest, long[] radixes, long limit) {
    this.lowest = lowest;
    this.radixes = radixes;
    this.limit = limit;
  }

  /** Null unless the build side's keys are integers whose codes fit so many bits. */
  static @Nullable PackedKeys of(Batch keys, List<Plan.JoinKey> definitions, int bits) {
    long[] lowest = new long[definitions.size()];
    long[] radixes = new long[definitions.size()];
    long limit = 1;
    for (int key = 0; key < lowest.length; key++) {
      ColumnVector column = keys.column(key);
      IntegerRange range = IntegerRange.of(column);
      if (range == null
          || (definitions.get(key).nullSafe() && column.nulls() != null)
          || !range.hasAtMost((1L << bits) / limit)) {
        return null;
      }
      lowest[key] = range.lowest();
      radixes[key] = range.size();
      limit *= Math.max(1, radixes[key]);
    }
    return new PackedKeys(lowest, radixes, limit);
  }

  /** All codes are below this. */
  long limit() {
    return limit;
  }

  @Override
  public void encode(Batch keys, int from, int count, long[] codes) {
    if (lowest.length == 0) {
      Arrays.fill(codes, 0, count, 0);
    }
    for (int key = 0; key < lowest.length; key++) {
      ColumnVector column = keys.column(key);
      long[] values = IntegerRange.lowHalves(column);
      if (key == 0) {
        firstDigits(values, from, count, lowest[key], radixes[key], codes);
      } else {
        appendDigits(values, from, count, lowest[key], radixes[key], codes);
      }
      KeyCodes.markNulls(column, from, count, codes);
      if (column instanceof WideVector wide && !wide.allFitLongs(from, count)) {
        for (int row = 0; row < count; row++) {
          codes[row] = wide.fitsLong(from + row) ? codes[row] : NO_MATCH;
        }
      }
    }
  }

  // These two set all bits of a code whose digit is out of range. Without branches they use SIMD.
  private static void firstDigits(
      long[] values, int from, int count, long lowest, long radix, long[] codes) {
    for (int row = 0; row < count; row++) {
      long digit = values[from + row] - lowest;
      codes[row] = digit | (digit | (radix - 1 - digit)) >> 63;
    }
  }

  private static void appendDigits(
      long[] values, int from, int count, long lowest, long radix, long[] codes) {
    for (int row = 0; row < count; row++) {
      long digit = values[from + row] - lowest;
      codes[row] = (codes[row] * radix + digit) | (codes[row] | digit | (radix - 1 - digit)) >> 63;
    }
  }
}
