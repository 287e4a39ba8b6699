package io.teraleaf.storage.index;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a segment that a seek has to look at: those picked, or else all but those ruled out.
 *
 * @param picked in ascending order
 * @param ruledOut a bit for each row; words at the end may be left off
 * @param vouched whether all meet the seek's {@link Seek#implied} condition
 */
public record Candidates(int @Nullable [] picked, long @Nullable [] ruledOut, boolean vouched) {
  static final Candidates NONE = new Candidates(new int[0], null, false);
  public static final Candidates ALL = new Candidates(null, null, false);

  /** Null stands for too many to be worth seeking. */
  static Candidates of(int @Nullable [] picked, boolean vouched) {
    return picked == null ? ALL : new Candidates(picked, null, vouched);
  }

  /** The rows that an index has found, and those that it knows nothing of. */
  static Candidates of(int[] found, Cover unindexed) {
    BitSet rows = unindexed.toBitSet();
    Arrays.stream(found).forEach(rows::set);
    if (rows.cardinality() <= SegmentSearch.limitFor(unindexed.size())) {
      return of(rows.stream().toArray(), false);
    }
    rows.flip(0, unindexed.size());
    return new Candidates(null, rows.toLongArray(), false);
  }
}
