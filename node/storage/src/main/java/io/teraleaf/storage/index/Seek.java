package io.teraleaf.storage.index;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the rows whose keys are in any of some ranges, which may overlap. A hash index is given
 * only whole keys.
 *
 * @param indexId an index of the table, or {@link #SORT_KEY}
 * @param columns the columns of that key
 * @param ends if given, there is one range, of whole numbers in the first column, and the rows
 *     between its ends may be left out
 */
public record Seek(
    long indexId, List<Integer> columns, List<KeyRange> ranges, @Nullable Ends ends) {
  public static final long SORT_KEY = -1;

  /** How many of the rows with the smallest and with the largest values are wanted. */
  public record Ends(int smallest, int largest) {}

  public Seek(long indexId, List<Integer> columns, List<KeyRange> ranges) {
    this(indexId, columns, ranges, null);
  }
}
