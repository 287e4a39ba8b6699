package io.teraleaf.core.order;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column as its exactly distinct values and a code for each row. Values that only a collation
 * holds equal stay apart, so the column can be restored.
 *
 * @param values without NULL
 * @param codes an index into {@code values}, or {@code values.size()} for NULL
 */
public record DistinctValues(ColumnVector values, int[] codes) {
  /** Finds the values in order of first use, or gives null once they exceed {@code limit}. */
  public static @Nullable DistinctValues of(ColumnVector column, int limit) {
    return new DistinctFinder(column).find(limit);
  }

  /** The same column with its values in the collation's order, ties in binary order. */
  public DistinctValues sorted(Collation collation) {
    int count = values.size();
    int[] order =
        values instanceof BytesVector strings
            ? StringSort.order(strings, collation)
            : orderOfNumbers();
    int[] renamed = new int[count + 1];
    renamed[count] = count;
    for (int rank = 0; rank < count; rank++) {
      renamed[order[rank]] = rank;
    }
    int[] sortedCodes = new int[codes.length];
    for (int row = 0; row < codes.length; row++) {
      sortedCodes[row] = renamed[codes[row]];
    }
    return new DistinctValues(values.gather(order, count), sortedCodes);
  }

  private int[] orderOfNumbers() {
    int[] order = IntStream.range(0, values.size()).toArray();
    IntArrays.quickSort(order, (a, b) -> RowOrder.compare(values, a, values, b, Collation.BINARY));
    return order;
  }
}
