package io.teraleaf.execution.pruning;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The best way into a table for some tests. There are no statistics, so it is judged by how much of
 * each key the tests pin down.
 *
 * @param name the index's, or {@code sort key}
 * @param score the higher, the fewer rows are expected
 */
public record IndexChoice(String name, Seek seek, int score) {
  private static final int UNIQUE_SCORE = 1000;

  /** More than both ends of a range. */
  private static final int EQUAL_SCORE = 3;

  /** Null if no index helps. Of equals, the first index wins for whole keys, else the sort key. */
  public static @Nullable IndexChoice of(TableSchema table, List<ColumnTest> tests) {
    IndexChoice best = null;
    for (IndexSchema index : table.indexes()) {
      List<KeyRange> ranges =
          index.state() == IndexSchema.State.BUILDING ? null : KeyRanges.of(tests, index.columns());
      if (ranges == null) {
        continue;
      }
      boolean points = KeyRanges.arePoints(ranges, index.columns());
      if (points || !index.hash()) {
        int score = points && index.isUnique() ? UNIQUE_SCORE : score(ranges);
        IndexChoice choice =
            new IndexChoice(index.name(), new Seek(index.id(), index.columns(), ranges), score);
        if (score == UNIQUE_SCORE && ranges.size() <= 1) {
          return choice;
        }
        best = best == null || choice.beats(best) ? choice : best;
      }
    }
    IndexChoice sorted = bySortKey(table, tests);
    if (best == null || sorted == null) {
      return best == null ? sorted : best;
    }
    boolean wholeKeys = KeyRanges.arePoints(best.seek.ranges(), best.seek.columns());
    return (wholeKeys ? sorted.beats(best) : !best.beats(sorted)) ? sorted : best;
  }

  /** Whether there would be a seek if each of these columns had to equal a value. */
  public static boolean servesEquality(TableSchema table, List<Integer> columns) {
    List<ColumnTest> anyValues =
        columns.stream()
            .<ColumnTest>map(
                column -> ColumnTest.Range.point(column, Collation.BINARY, Value.of(0)))
            .toList();
    return of(table, anyValues) != null;
  }

  private static @Nullable IndexChoice bySortKey(TableSchema table, List<ColumnTest> tests) {
    if (table.options().rowstore() || table.sortKey().isEmpty() || tests.isEmpty()) {
      return null;
    }
    List<Integer> key = new ArrayList<>(table.sortKey().size());
    table.sortKey().forEach(part -> key.add(part.column()));
    List<KeyRange> ranges = KeyRanges.of(tests, key);
    return ranges == null
        ? null
        : new IndexChoice("sort key", new Seek(Seek.SORT_KEY, key, ranges), score(ranges));
  }

  /** That of the widest range. */
  private static int score(List<KeyRange> ranges) {
    int score = Integer.MAX_VALUE;
    for (KeyRange range : ranges) {
      int ends = (range.low() == null ? 0 : 1) + (range.high() == null ? 0 : 1);
      score = Math.min(score, EQUAL_SCORE * range.equal().size() + ends);
    }
    return score;
  }

  private boolean beats(IndexChoice other) {
    return score != other.score
        ? score > other.score
        : seek.ranges().size() < other.seek.ranges().size();
  }
}
