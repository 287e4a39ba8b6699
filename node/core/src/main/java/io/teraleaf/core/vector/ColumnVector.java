package io.teraleaf.core.vector;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of one column for a run of rows.
 *
 * <p>A vector is never changed once it has been handed on, so vectors share arrays freely. Arrays
 * may be longer than {@link #size()}. The slot of a NULL holds zero or an empty string when a
 * builder made it, but may hold anything: code that can fail on a value must skip NULL rows.
 */
public sealed interface ColumnVector permits LongVector, DoubleVector, WideVector, BytesVector {
  int size();

  /** Which rows are NULL; null promises that none is. */
  boolean @Nullable [] nulls();

  Layout layout();

  /** Boxes one value; not for inner loops. */
  Value get(int row);

  /** The vector of the first {@code count} listed rows. */
  ColumnVector gather(int[] rows, int count);

  ColumnVector slice(int from, int count);

  /** The bytes that a compact copy of these values takes. */
  long sizeBytes();

  default boolean isNull(int row) {
    boolean[] nulls = nulls();
    return nulls != null && nulls[row];
  }

  /** The values, if all are integers that fit longs and none is NULL. */
  default long @Nullable [] plainLongs() {
    if (nulls() != null) {
      return null;
    }
    if (this instanceof WideVector wide) {
      return wide.allFitLongs(0, size()) ? wide.low() : null;
    }
    return this instanceof LongVector longs ? longs.values() : null;
  }

  static ColumnVector of(Layout layout, List<Value> values) {
    VectorBuilder builder = new VectorBuilder(layout, values.size());
    values.forEach(builder::append);
    return builder.build();
  }

  static ColumnVector repeat(Layout layout, Value value, int count) {
    return of(layout, List.of(value)).gather(new int[count], count);
  }
}
