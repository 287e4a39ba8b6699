package io.teraleaf.execution.aggregate;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.vector.VectorBuilder;
import java.util.Arrays;

/**
 * The count, the mean and the squared deviations from it, of the numbers in each of many slots.
 * They are updated by Welford's and Chan's formulas, which lose no digits to a large mean as a sum
 * of squares would.
 */
public final class Moments {
  static final int STATE_BYTES = 3 * Double.BYTES;

  private long[] counts = {};
  private double[] means = {};
  private double[] squares = {};

  public void grow(int capacity) {
    counts = Arrays.copyOf(counts, capacity);
    means = Arrays.copyOf(means, capacity);
    squares = Arrays.copyOf(squares, capacity);
  }

  int capacity() {
    return counts.length;
  }

  public void clear(int slot) {
    counts[slot] = 0;
    means[slot] = 0;
    squares[slot] = 0;
  }

  public void add(int slot, double value) {
    double deviation = value - means[slot];
    means[slot] += deviation / (double) ++counts[slot];
    squares[slot] += deviation * (value - means[slot]);
  }

  public void merge(int slot, int other) {
    merge(slot, counts[other], means[other], squares[other]);
  }

  void merge(int slot, ByteReader state) {
    merge(
        slot,
        state.readLong(),
        Double.longBitsToDouble(state.readLong()),
        Double.longBitsToDouble(state.readLong()));
  }

  private void merge(int slot, long count, double mean, double square) {
    if (count > 0) {
      double gap = mean - means[slot];
      double share = (double) count / (double) (counts[slot] + count);
      squares[slot] += square + gap * (double) counts[slot] * share * gap;
      means[slot] += gap * share;
      counts[slot] += count;
    }
  }

  void write(int slot, ByteWriter state) {
    state.writeLong(counts[slot]);
    state.writeLong(Double.doubleToRawLongBits(means[slot]));
    state.writeLong(Double.doubleToRawLongBits(squares[slot]));
  }

  public void appendVariance(int slot, boolean ofSample, VectorBuilder results) {
    long divisor = ofSample ? counts[slot] - 1 : counts[slot];
    if (divisor <= 0) {
      results.appendNull();
    } else if (Double.isFinite(squares[slot])) {
      results.appendDouble(squares[slot] / (double) divisor);
    } else {
      throw new SqlException(
          ErrorCode.VALUE_OUT_OF_RANGE, "DOUBLE value is out of range in a variance");
    }
  }
}
