package io.teraleaf.execution.pruning;

import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.index.KeyRange;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.SegmentRows;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Word from a scan's reader that it needs only the rows with the smallest or largest values of one
 * column, as for MIN, MAX and ORDER BY with LIMIT. Among equal values any rows will do.
 *
 * @param nullsCount whether a NULL is wanted, as the smallest value
 */
public record WantedEnds(int column, Seek.Ends ends, boolean nullsCount) {
  /** More rows are found about as fast by a scan. */
  public static final int MAX_ROWS = 1 << 14;

  /** Whether the order of the column alone tells which rows pass the tests. */
  public boolean appliesWith(List<ColumnTest> tests) {
    for (ColumnTest test : tests) {
      if (!(test instanceof ColumnTest.Range range) || range.column() != column) {
        return false;
      }
    }
    return true;
  }

  /** A seek for these rows in a rowstore's ordered index; null if there is none to use. */
  public @Nullable IndexChoice inIndex(TableSchema table, List<ColumnTest> tests) {
    ColumnSchema schema = table.columns().get(column);
    boolean narrow = schema.type().layout() == Layout.LONG;
    boolean needsNulls = nullsCount && schema.nullable() && tests.isEmpty();
    if (!table.options().rowstore() || needsNulls || !(narrow || schema.type().isInteger())) {
      return null;
    }
    List<KeyRange> ranges = KeyRanges.of(tests, List.of(column));
    if (ranges == null) {
      Value least = narrow ? Value.of(Long.MIN_VALUE) : Value.of(BigInteger.ZERO);
      ranges = List.of(new KeyRange(List.of(), new KeyRange.Bound(least, true), null));
    }
    for (IndexSchema index : table.indexes()) {
      if (ranges.size() == 1
          && !index.hash()
          && !index.invisible()
          && index.condition() == null
          && index.state() != IndexSchema.State.BUILDING
          && index.columns().getFirst() == column) {
        return new IndexChoice(
            index.name(), new Seek(index.id(), index.columns(), ranges, ends, null), 0);
      }
    }
    return null;
  }

  /**
   * The rows at the ends of a segment that is sorted by the column, in ascending order; null if it
   * is sorted otherwise.
   */
  public int @Nullable [] inSegment(TableSchema table, SegmentRows rows, List<ColumnTest> tests) {
    if (!nullsCount || table.sortKey().isEmpty() || table.sortKey().getFirst().column() != column) {
      return null;
    }
    boolean descending = table.sortKey().getFirst().descending();
    int[] picked = rows.picked();
    IntUnaryOperator rowAt = place -> picked == null ? place : picked[place];
    IntFunction<Value> valueAt =
        place -> rows.segment().column(column).data().get(rowAt.applyAsInt(place));
    int from = 0;
    int end = picked == null ? rows.segment().rowCount() : picked.length;
    for (ColumnTest test : tests) {
      ColumnTest.Range range = (ColumnTest.Range) test;
      IntPredicate below =
          place -> {
            Value value = valueAt.apply(place);
            return value.isNull() || range.isBelow(value);
          };
      IntPredicate above = place -> range.isAbove(valueAt.apply(place));
      from = firstPassing(from, end, (descending ? above : below).negate());
      end = firstPassing(from, end, descending ? below : above);
    }
    long[] deleted = rows.deleted();
    IntPredicate visible = row -> deleted == null || (deleted[row >>> 6] & 1L << row) == 0;
    IntArrayList chosen = new IntArrayList();
    int leading = descending ? ends.largest() : ends.smallest();
    for (; from < end && chosen.size() < leading; from++) {
      addIf(visible, rowAt.applyAsInt(from), chosen);
    }
    int total = chosen.size() + (descending ? ends.smallest() : ends.largest());
    for (; from < end && chosen.size() < total; end--) {
      addIf(visible, rowAt.applyAsInt(end - 1), chosen);
    }
    int[] ascending = chosen.toIntArray();
    Arrays.sort(ascending);
    return ascending;
  }

  private static void addIf(IntPredicate test, int row, IntArrayList rows) {
    if (test.test(row)) {
      rows.add(row);
    }
  }

  /** The first place that passes a test which all later ones pass too; {@code end} if none. */
  private static int firstPassing(int from, int end, IntPredicate test) {
    int low = from;
    int high = end;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
