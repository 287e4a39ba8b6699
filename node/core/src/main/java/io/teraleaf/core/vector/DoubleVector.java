package io.teraleaf.core.vector;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Values of {@link Layout#DOUBLE}. */
public record DoubleVector(double[] values, boolean @Nullable [] nulls, int size)
    implements ColumnVector {
  @Override
  public Layout layout() {
    return Layout.DOUBLE;
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.of(values[row]);
  }

  @Override
  public DoubleVector gather(int[] rows, int count) {
    double[] gathered = new double[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = values[rows[i]];
    }
    return new DoubleVector(gathered, NullFlags.gather(nulls, rows, count), count);
  }

  @Override
  public DoubleVector slice(int from, int count) {
    return new DoubleVector(
        Arrays.copyOfRange(values, from, from + count), NullFlags.slice(nulls, from, count), count);
  }

  @Override
  public long sizeBytes() {
    return (long) size * Double.BYTES + NullFlags.sizeBytes(nulls, size);
  }
}
