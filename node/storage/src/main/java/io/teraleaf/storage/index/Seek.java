package io.teraleaf.storage.index;

import java.util.List;

/**
 * Asks for the rows whose keys are in any of some ranges, which may overlap. A hash index is given
 * only whole keys.
 *
 * @param indexId an index of the table, or {@link #SORT_KEY}
 * @param columns the columns of that key
 */
public record Seek(long indexId, List<Integer> columns, List<KeyRange> ranges) {
  public static final long SORT_KEY = -1;
}
