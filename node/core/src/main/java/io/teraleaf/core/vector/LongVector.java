package io.teraleaf.core.vector;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values of {@link Layout#LONG}. A condition is one of these: zero is false. */
public record LongVector(long[] values, boolean @Nullable [] nulls, int size)
    implements ColumnVector {
  public static LongVector of(long... values) {
    return new LongVector(values, null, values.length);
  }

  @Override
  public Layout layout() {
    return Layout.LONG;
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.of(values[row]);
  }

  @Override
  public LongVector gather(int[] rows, int count) {
    return new LongVector(gather(values, rows, count), NullFlags.gather(nulls, rows, count), count);
  }

  static long[] gather(long[] values, int[] rows, int count) {
    long[] gathered = new long[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return gathered;
  }

  @Override
  public LongVector slice(int from, int count) {
    return new LongVector(
        Arrays.copyOfRange(values, from, from + count), NullFlags.slice(nulls, from, count), count);
  }

  @Override
  public long sizeBytes() {
    return (long) size * Long.BYTES + NullFlags.sizeBytes(nulls, size);
  }
}
