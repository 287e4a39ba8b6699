package io.teraleaf.storage.index;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the segments whose bounds in one column admit a key, in time that grows with the logarithm
 * of their number. It is an interval tree in arrays. Immutable.
 */
public final class BoundsTree {
  /** {@code place} is the segment's in the list that the tree was made of. */
  private record Bounds(Value min, Value max, int place) {}

  private final SqlType type;
  private final int size;

  /** By their smallest values. The middle of any stretch is the root of its subtree. */
  private final Bounds[] sorted;

  /** The largest value in the subtree of each. */
  private final Value[] highest;

  private final BitSet unbounded = new BitSet();

  /** Takes the same column of each segment. */
  public BoundsTree(SqlType type, List<SegmentColumn> columns) {
    this.type = type;
    size = columns.size();
    List<Bounds> known = new ArrayList<>(size);
    for (int place = 0; place < size; place++) {
      SegmentColumn column = columns.get(place);
      if (column.min().isNull()) {
        unbounded.set(place);
      } else {
        known.add(new Bounds(column.min(), column.max(), place));
      }
    }
    known.sort((left, right) -> compare(left.min, right.min));
    sorted = known.toArray(Bounds[]::new);
    highest = new Value[sorted.length];
    if (sorted.length > 0) {
      findHighest(0, sorted.length);
    }
  }

  public SqlType type() {
    return type;
  }

  /** The places of at least those segments that have a row in a range, by its first column. */
  public BitSet mayHold(List<KeyRange> ranges) {
    Search search = new Search();
    for (int i = 0; i < ranges.size() && search.missing > 0; i++) {
      KeyRange range = ranges.get(i);
      if (range.equal().isEmpty()) {
        search.add(valueOf(range.low()), valueOf(range.high()));
      } else {
        search.add(range.equal().getFirst(), range.equal().getFirst());
      }
    }
    return search.found;
  }

  /** The same for keys. */
  public BitSet mayHold(Keys keys) {
    Search spanned = new Search();
    Keys.Extent extent = keys.extent(0);
    if (!extent.min().isNull()) {
      spanned.add(extent.min(), extent.max());
    }
    if (keys.size() == 1 || size - spanned.missing <= keys.size()) {
      return spanned.found;
    }
    Search each = new Search();
    for (int key = 0; key < keys.size() && each.missing > spanned.missing; key++) {
      Value value = keys.values().column(0).get(key);
      if (!value.isNull()) {
        each.add(value, value);
      }
    }
    return each.found;
  }

  private final class Search {
    final BitSet found = new BitSet(size);
    int missing = sorted.length;

    Search() {
      found.or(unbounded);
    }

    /** Both ends are included, and null is no end. */
    void add(@Nullable Value low, @Nullable Value high) {
      visit(0, sorted.length, low, high);
    }

    private void visit(int from, int to, @Nullable Value low, @Nullable Value high) {
      int root = (from + to) >>> 1;
      if (from == to || (low != null && compare(highest[root], low) < 0)) {
        return;
      }
      visit(from, root, low, high);
      Bounds bounds = sorted[root];
      if (high != null && compare(bounds.min, high) > 0) {
        return;
      }
      if ((low == null || compare(bounds.max, low) >= 0) && !found.get(bounds.place)) {
        found.set(bounds.place);
        missing--;
      }
      visit(root + 1, to, low, high);
    }
  }

  private Value findHighest(int from, int to) {
    int root = (from + to) >>> 1;
    Value max = sorted[root].max;
    if (from < root) {
      max = larger(max, findHighest(from, root));
    }
    if (root + 1 < to) {
      max = larger(max, findHighest(root + 1, to));
    }
    highest[root] = max;
    return max;
  }

  private Value larger(Value left, Value right) {
    return compare(left, right) >= 0 ? left : right;
  }

  private int compare(Value left, Value right) {
    return KeyComparison.compare(left, right, type);
  }

  private static @Nullable Value valueOf(KeyRange.@Nullable Bound bound) {
    return bound == null ? null : bound.value();
  }
}
