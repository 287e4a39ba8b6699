package io.teraleaf.storage.index;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.segment.SegmentColumn;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the segments whose bounds in one column admit a key, in time that grows with the logarithm
 * of their number. It is an interval tree in arrays. Immutable.
 */
public final class BoundsTree {
  /** {@code place} is the segment's in the list that the tree was made of. */
  private record Bounds(Value min, Value max, int place) {}

  /** Where ranges meet more segments each than this, sorting them out saves little. */
  private static final int MAX_SEGMENTS_PER_RANGE = 8;

  private final SqlType type;
  private final int size;

  /** By their smallest values. The middle of any stretch is the root of its subtree. */
  private final Bounds[] sorted;

  /** The largest value in the subtree of each. */
  private final Value[] highest;

  private final IntArrayList unbounded = new IntArrayList(0);

  /** Takes the same column of each segment. */
  public BoundsTree(SqlType type, List<SegmentColumn> columns) {
    this.type = type;
    size = columns.size();
    List<Bounds> known = new ArrayList<>(size);
    for (int place = 0; place < size; place++) {
      SegmentColumn column = columns.get(place);
      if (column.min().isNull()) {
        unbounded.add(place);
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

  /**
   * Gives, in their order, at least those segments that have a row in any of the ranges, each with
   * at least the ranges in which it has one.
   */
  public void share(List<KeyRange> ranges, ObjIntConsumer<List<KeyRange>> action) {
    LongArrayList pairs = new LongArrayList();
    for (int i = 0; i < ranges.size(); i++) {
      KeyRange range = ranges.get(i);
      long number = i;
      IntConsumer found = place -> pairs.add((long) place << Integer.SIZE | number);
      if (range.equal().isEmpty()) {
        find(valueOf(range.low()), valueOf(range.high()), found);
      } else {
        find(range.equal().getFirst(), range.equal().getFirst(), found);
      }
      if (pairs.size() > size + MAX_SEGMENTS_PER_RANGE * number) {
        IntStream.range(0, size).forEach(place -> action.accept(ranges, place));
        return;
      }
    }
    Arrays.sort(pairs.elements(), 0, pairs.size());
    for (int next = 0; next < pairs.size(); ) {
      long place = pairs.getLong(next) >>> Integer.SIZE;
      List<KeyRange> own = new ArrayList<>(1);
      for (; next < pairs.size() && pairs.getLong(next) >>> Integer.SIZE == place; next++) {
        own.add(ranges.get((int) pairs.getLong(next)));
      }
      action.accept(own, (int) place);
    }
  }

  /** The places of at least those segments that have a row with one of the keys. */
  public BitSet mayHold(Keys keys) {
    BitSet spanned = new BitSet(size);
    Keys.Extent extent = keys.extent(0);
    if (!extent.min().isNull()) {
      find(extent.min(), extent.max(), spanned::set);
    }
    if (keys.size() == 1 || spanned.cardinality() <= keys.size()) {
      return spanned;
    }
    BitSet each = new BitSet(size);
    for (int key = 0; key < keys.size() && !each.equals(spanned); key++) {
      Value value = keys.values().column(0).get(key);
      if (!value.isNull()) {
        find(value, value, each::set);
      }
    }
    return each;
  }

  /** Both ends are included, and null is no end. */
  private void find(@Nullable Value low, @Nullable Value high, IntConsumer found) {
    unbounded.forEach(found);
    visit(0, sorted.length, low, high, found);
  }

  private void visit(
      int from, int to, @Nullable Value low, @Nullable Value high, IntConsumer found) {
    int root = (from + to) >>> 1;
    if (from == to || (low != null && compare(highest[root], low) < 0)) {
      return;
    }
    visit(from, root, low, high, found);
    Bounds bounds = sorted[root];
    if (high == null || compare(bounds.min, high) <= 0) {
      if (low == null || compare(bounds.max, low) >= 0) {
        found.accept(bounds.place);
      }
      visit(root + 1, to, low, high, found);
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
