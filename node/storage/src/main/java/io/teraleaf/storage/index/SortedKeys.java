package io.teraleaf.storage.index;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.Arrays;
import java.util.List;

/** Binary search in rows that some list of places puts in key order, NULL being the smallest. */
abstract class SortedKeys {
  /** The places from {@code from} up to, and without, {@code to}. */
  record Span(int from, int to) {
    int size() {
      return to - from;
    }
  }

  static final int NO_GUESS = -1;

  /** The steps away from a guess grow quickly, so that a bad one costs few comparisons. */
  private static final int FIRST_STEP = 256;

  private static final int STEP_GROWTH = 8;

  private final List<SqlType> types;
  private final int size;

  SortedKeys(List<SqlType> types, int size) {
    this.types = types;
    this.size = size;
  }

  abstract Value valueAt(int part, int position);

  int positionAt(int place) {
    return place;
  }

  boolean isDescending(int part) {
    return false;
  }

  /** A place that is probably near the start of the range, or {@link #NO_GUESS}. */
  int guess(KeyRange range, int places) {
    return NO_GUESS;
  }

  final Span search(KeyRange range) {
    int from = startOf(range);
    // Most spans are short, so their end is sought near their start.
    int low = from;
    int high = from;
    for (int step = 1; high < size && side(range, high) == 0; step *= 2) {
      low = high + 1;
      high = Math.min(size, high + step);
    }
    return new Span(from, firstAbove(range, 0, low, high));
  }

  final void addPositions(Span span, IntArrayList found) {
    for (int place = span.from; place < span.to; place++) {
      found.add(positionAt(place));
    }
  }

  final boolean isInRange(KeyRange range, int place) {
    return side(range, place) == 0;
  }

  private int startOf(KeyRange range) {
    int low = 0;
    int high = size;
    int place = guess(range, size);
    for (int step = FIRST_STEP; place >= low && place < high; step *= STEP_GROWTH) {
      if (side(range, place) >= 0) {
        high = place;
        place -= step;
      } else {
        low = place + 1;
        place += step;
      }
    }
    return firstAbove(range, -1, low, high);
  }

  private int firstAbove(KeyRange range, int side, int from, int to) {
    int low = from;
    int high = to;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (side(range, middle) > side) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** -1 for a place before the range, 0 within it and 1 after it. */
  private int side(KeyRange range, int place) {
    int position = positionAt(place);
    int parts = range.equal().size();
    for (int part = 0; part < parts; part++) {
      int order =
          KeyComparison.compare(valueAt(part, position), range.equal().get(part), types.get(part));
      if (order != 0) {
        return (order < 0) == isDescending(part) ? 1 : -1;
      }
    }
    if (!range.isBounded()) {
      return 0;
    }
    int side = range.sideOf(valueAt(parts, position), types.get(parts));
    return isDescending(parts) ? -side : side;
  }

  /** Sorts the positions, and leaves each once. */
  static int[] ascending(IntArrayList positions) {
    int[] sorted = positions.elements();
    Arrays.sort(sorted, 0, positions.size());
    int count = 0;
    for (int i = 0; i < positions.size(); i++) {
      if (count == 0 || sorted[i] != sorted[count - 1]) {
        sorted[count++] = sorted[i];
      }
    }
    return count == sorted.length ? sorted : Arrays.copyOf(sorted, count);
  }
}
