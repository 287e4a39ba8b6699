package io.teraleaf.storage.index;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rules a segment out by the smallest and largest values in its footer. */
final class SegmentBounds {
  private SegmentBounds() {}

  static boolean mayHold(Segment segment, List<Integer> columns, Keys keys) {
    for (int part = 0; part < columns.size(); part++) {
      Keys.Extent extent = keys.extent(part);
      if (extent.min().isNull()
          || !overlaps(segment.column(columns.get(part)), extent.min(), extent.max())) {
        return false;
      }
    }
    return true;
  }

  static boolean mayHold(Segment segment, List<Integer> columns, KeyRange range) {
    int parts = range.equal().size();
    for (int part = 0; part < parts; part++) {
      Value value = range.equal().get(part);
      if (!overlaps(segment.column(columns.get(part)), value, value)) {
        return false;
      }
    }
    if (!range.isBounded()) {
      return true;
    }
    SegmentColumn column = segment.column(columns.get(parts));
    return !column.hasBounds()
        || (range.sideOf(column.max(), column.type()) >= 0
            && range.sideOf(column.min(), column.type()) <= 0);
  }

  /** The keys whose first column is within the bounds, or null once they exceed the limit. */
  static @Nullable IntArrayList keysWithin(SegmentColumn column, Keys keys, int limit) {
    IntArrayList within = new IntArrayList();
    ColumnVector first = keys.values().column(0);
    if (first instanceof LongVector longs
        && column.min() instanceof Value.OfLong(long min)
        && column.max() instanceof Value.OfLong(long max)) {
      long[] values = longs.values();
      for (int key = 0; key < keys.size() && within.size() <= limit; key++) {
        if (Long.compareUnsigned(values[key] - min, max - min) <= 0) {
          within.add(key);
        }
      }
    } else {
      Collation collation = column.type().collation();
      ColumnVector bounds = ColumnVector.of(first.layout(), List.of(column.min(), column.max()));
      for (int key = 0; key < keys.size() && within.size() <= limit; key++) {
        if (!column.hasBounds()
            || (RowOrder.compare(first, key, bounds, 0, collation) >= 0
                && RowOrder.compare(first, key, bounds, 1, collation) <= 0)) {
          within.add(key);
        }
      }
    }
    return within.size() <= limit ? within : null;
  }

  private static boolean overlaps(SegmentColumn column, Value low, Value high) {
    return !column.hasBounds()
        || (KeyComparison.compare(low, column.max(), column.type()) <= 0
            && KeyComparison.compare(high, column.min(), column.type()) >= 0);
  }
}
