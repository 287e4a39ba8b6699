package io.teraleaf.storage.segment;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.math.BigInteger;
import java.util.stream.IntStream;

/**
 * What a column's codes mean. Codes are in the order of their values, so a range of values is a
 * range of codes. The code {@link #size()}, above them all, is NULL.
 */
public sealed interface CodeBook {
  /** The number of codes that are not NULL. */
  int size();

  ColumnVector decode(int[] codes, int count);

  Value value(int code);

  /** The codes in use: {@link #size()}, and one more in a column with NULLs. */
  int codeLimit();

  /** Code {@code c} is {@code base + c * factor}. */
  record Progression(long base, long factor, int size, boolean hasNulls, Layout layout)
      implements CodeBook {
    @Override
    public int codeLimit() {
      return hasNulls ? size + 1 : size;
    }

    @Override
    public Value value(int code) {
      if (hasNulls && code == size) {
        return Value.NULL;
      }
      long value = base + code * factor;
      return layout == Layout.WIDE ? Value.of(BigInteger.valueOf(value)) : Value.of(value);
    }

    @Override
    public ColumnVector decode(int[] codes, int count) {
      long[] values = new long[count];
      if (factor == 1) {
        for (int i = 0; i < count; i++) {
          values[i] = base + codes[i];
        }
      } else {
        for (int i = 0; i < count; i++) {
          values[i] = base + codes[i] * factor;
        }
      }
      boolean[] nulls = hasNulls ? new boolean[count] : null;
      for (int i = 0; nulls != null && i < count; i++) {
        nulls[i] = codes[i] == size;
      }
      LongVector longs = new LongVector(values, nulls, count);
      return layout == Layout.WIDE ? WideVector.widen(longs) : longs;
    }
  }

  /**
   * Code {@code c} is {@code entries[c]}. Segments with equal dictionaries share one instance, so a
   * scan can keep what it worked out for one segment's codes and use it for the next.
   */
  final class Dictionary implements CodeBook {
    private final ColumnVector entries;
    private final int longestString;

    Dictionary(ColumnVector entries) {
      this.entries = entries;
      longestString =
          entries instanceof BytesVector strings
              ? IntStream.range(0, strings.size()).map(strings::length).max().orElse(0)
              : 0;
    }

    /** In bytes; zero if the entries are not strings. */
    public int longestString() {
      return longestString;
    }

    /** The distinct values in order, and last a NULL if the column has any. */
    public ColumnVector entries() {
      return entries;
    }

    @Override
    public int size() {
      return entries.nulls() == null ? entries.size() : entries.size() - 1;
    }

    @Override
    public int codeLimit() {
      return entries.size();
    }

    @Override
    public Value value(int code) {
      return entries.get(code);
    }

    @Override
    public ColumnVector decode(int[] codes, int count) {
      return entries.gather(codes, count);
    }
  }
}
