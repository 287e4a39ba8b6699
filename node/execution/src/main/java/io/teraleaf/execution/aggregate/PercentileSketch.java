package io.teraleaf.execution.aggregate;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Hashes;
import it.unimi.dsi.fastutil.doubles.DoubleArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A sample of numbers that keeps their order's shape. A number on level {@code n} stands for 2^n of
 * those that were added. A full level is sorted and gives every second number to the next, from the
 * first or the second by the toss of a coin, so that the errors of rank cancel.
 */
final class PercentileSketch {
  private static final int OBJECT_BYTES = 96;

  private final int levelCapacity;
  private final List<DoubleArrayList> levels = new ArrayList<>();
  private long coin;
  private long retainedBytes = OBJECT_BYTES;

  /** Ranks are off by about one part in {@code levelCapacity}, which is even. */
  PercentileSketch(int levelCapacity) {
    this.levelCapacity = levelCapacity;
  }

  void add(double value) {
    add(0, value);
  }

  private void add(int height, double value) {
    while (levels.size() <= height) {
      levels.add(new DoubleArrayList(2));
      retainedBytes += OBJECT_BYTES;
    }
    DoubleArrayList level = levels.get(height);
    int room = level.elements().length;
    level.add(value);
    retainedBytes += 8L * (level.elements().length - room);
    if (level.size() == levelCapacity) {
      double[] values = level.elements();
      Arrays.sort(values, 0, levelCapacity);
      coin = Hashes.combine(coin + 1, Double.doubleToRawLongBits(value));
      for (int place = (int) (coin >>> 63); place < levelCapacity; place += 2) {
        add(height + 1, values[place]);
      }
      level.clear();
    }
  }

  void write(ByteWriter state) {
    for (DoubleArrayList level : levels) {
      state.writeCount(level.size());
      state.writeDoubles(level.elements(), 0, level.size());
    }
  }

  void merge(ByteReader state) {
    for (int height = 0; state.remaining() > 0; height++) {
      for (double value : state.readDoubles(state.readCount())) {
        add(height, value);
      }
    }
  }

  /** The first number that has at least this fraction of all up to it. */
  double at(Fraction fraction) {
    double[][] sorted = new double[levels.size()][];
    long count = 0;
    for (int height = 0; height < sorted.length; height++) {
      sorted[height] = levels.get(height).toDoubleArray();
      Arrays.sort(sorted[height]);
      count += (long) sorted[height].length << height;
    }
    int[] taken = new int[sorted.length];
    double value = Double.NaN;
    for (long left = fraction.discretePlace(count); left >= 0; ) {
      int least = -1;
      for (int height = 0; height < sorted.length; height++) {
        if (taken[height] < sorted[height].length
            && (least < 0 || sorted[height][taken[height]] < value)) {
          least = height;
          value = sorted[height][taken[height]];
        }
      }
      taken[least]++;
      left -= 1L << least;
    }
    return value;
  }

  long retainedBytes() {
    return retainedBytes;
  }
}
