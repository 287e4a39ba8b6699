package io.teraleaf.storage.index;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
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
 * @param implied if given, the rows that do not meet this condition may be left out too. The one
 *     range may then be that of all keys, NULLs included
 */
public record Seek(
    long indexId,
    List<Integer> columns,
    List<KeyRange> ranges,
    @Nullable Ends ends,
    @Nullable IndexCondition implied) {
  public static final long SORT_KEY = -1;

  /** How many of the rows with the smallest and with the largest values are wanted. */
  public record Ends(int smallest, int largest) {}

  public Seek(long indexId, List<Integer> columns, List<KeyRange> ranges) {
    this(indexId, columns, ranges, null, null);
  }

  /** For every row that meets an index's condition. */
  public static Seek ofAll(IndexSchema index) {
    return new Seek(
        index.id(), index.columns(), List.of(KeyRange.point(List.of())), null, index.condition());
  }

  /** The same for the only ranges in which some rows can lie. */
  public Seek narrowedTo(List<KeyRange> some) {
    return some.size() == ranges.size() ? this : new Seek(indexId, columns, some, ends, implied);
  }

  public boolean isForAllKeys() {
    return ranges.size() == 1
        && ranges.getFirst().equal().isEmpty()
        && !ranges.getFirst().isBounded();
  }
}
