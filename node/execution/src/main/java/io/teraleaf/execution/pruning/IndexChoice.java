package io.teraleaf.execution.pruning;

import io.teraleaf.core.schema.IndexCondition;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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

  /** Scores are counted in halves, since a partial index that leaves rows to scan gets half. */
  private static final int HALVES = 2;

  /**
   * Null if no index helps. Of equals, the first index wins for whole keys, else the sort key.
   *
   * @param implication without it, partial indexes are passed over
   */
  public static @Nullable IndexChoice of(
      TableSchema table, List<ColumnTest> tests, @Nullable Implication implication) {
    IndexChoice best = null;
    for (IndexSchema index : table.indexes()) {
      IndexChoice choice =
          index.state() == IndexSchema.State.BUILDING || index.invisible()
              ? null
              : through(index, tests, implication);
      if (choice == null) {
        continue;
      }
      if (choice.score == UNIQUE_SCORE && choice.seek.ranges().size() <= 1) {
        return choice;
      }
      best = best == null || choice.beats(best) ? choice : best;
    }
    IndexChoice sorted = bySortKey(table, tests);
    if (best == null || sorted == null) {
      return best == null ? sorted : best;
    }
    boolean wholeKeys = KeyRanges.arePoints(best.seek.ranges(), best.seek.columns());
    return (wholeKeys ? sorted.beats(best) : !best.beats(sorted)) ? sorted : best;
  }

  private static @Nullable IndexChoice through(
      IndexSchema index, List<ColumnTest> tests, @Nullable Implication implication) {
    List<KeyRange> ranges = KeyRanges.of(tests, index.columns());
    boolean points = ranges != null && KeyRanges.arePoints(ranges, index.columns());
    if (index.hash() && !points) {
      ranges = null;
    }
    IndexCondition condition = index.condition();
    if (condition == null) {
      return ranges == null
          ? null
          : new IndexChoice(
              index.name(),
              new Seek(index.id(), index.columns(), ranges),
              points && index.isUnique() ? UNIQUE_SCORE : score(ranges));
    }
    if (implication == null || tests.isEmpty()) {
      return null;
    }
    if (implication.staysInside(condition)) {
      // It has fewer rows than an index of all, and spares the test of its condition.
      return ranges == null
          ? new IndexChoice(index.name(), Seek.ofAll(index), 1)
          : new IndexChoice(
              index.name(),
              new Seek(index.id(), index.columns(), ranges, null, condition),
              score(ranges) + 1);
    }
    return ranges == null || implication.staysOutside(condition)
        ? null
        : new IndexChoice(
            index.name(), new Seek(index.id(), index.columns(), ranges), score(ranges) / HALVES);
  }

  /**
   * The index that a scan would go through, as far as that can be told before its subqueries have
   * run.
   */
  public static Optional<PlanText.Access> explain(Plan.Scan scan, QueryContext context) {
    List<Expression> known =
        scan.conditions().stream()
            .filter(condition ->
                condition
                    .descendants()
                    .noneMatch(part ->
                        part instanceof Expression.ScalarSubquery
                            || part instanceof Expression.InSubquery))
            .toList();
    Implication implication = new Implication(scan.table(), known, context);
    IndexChoice choice = of(scan.table(), new ColumnTests(context).ofEach(known), implication);
    if (choice == null || choice.seek.indexId() == Seek.SORT_KEY) {
      return Optional.empty();
    }
    IndexCondition implied = choice.seek.implied();
    return Optional.of(
        new PlanText.Access(
            choice.name,
            choice.leavesRowsToScan(scan.table()),
            implied == null ? List.of() : implication.metInside(implied)));
  }

  /** Whether it is a partial index, outside of which there may be wanted rows. */
  public boolean leavesRowsToScan(TableSchema table) {
    return seek.implied() == null
        && table.index(seek.indexId()).map(IndexSchema::condition).isPresent();
  }

  /** Whether there would be a seek if each of these columns had to equal a value. */
  public static boolean servesEquality(TableSchema table, List<Integer> columns) {
    List<ColumnTest> anyValues =
        columns.stream()
            .<ColumnTest>map(
                column -> ColumnTest.Range.point(column, Collation.BINARY, Value.of(0)))
            .toList();
    return of(table, anyValues, null) != null;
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
    int score = UNIQUE_SCORE;
    for (KeyRange range : ranges) {
      int ends = (range.low() == null ? 0 : 1) + (range.high() == null ? 0 : 1);
      score = Math.min(score, EQUAL_SCORE * range.equal().size() + ends);
    }
    return HALVES * score;
  }

  private boolean beats(IndexChoice other) {
    return score != other.score
        ? score > other.score
        : seek.ranges().size() < other.seek.ranges().size();
  }
}
