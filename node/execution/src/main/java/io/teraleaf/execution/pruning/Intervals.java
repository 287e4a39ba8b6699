package io.teraleaf.execution.pruning;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A set of the values of one type, NULL among them: the places at which it starts and stops.
 *
 * @param fromLowest whether the values below the first cut are in it
 */
record Intervals(boolean hasNull, boolean fromLowest, List<Cut> cuts) {
  static final Intervals EMPTY = new Intervals(false, false, List.of());
  static final Intervals NULL = new Intervals(true, false, List.of());
  static final Intervals NOT_NULL = new Intervals(false, true, List.of());
  static final Intervals ALL = new Intervals(true, true, List.of());

  /** The place just before or after a value. Between whole numbers it is always "before". */
  record Cut(Value value, boolean after, Collation collation) {
    int compareTo(Cut other) {
      int order = Value.compare(value, other.value, collation);
      return order != 0 ? order : Boolean.compare(after, other.after);
    }

    boolean isBelow(Value other) {
      return Value.compare(value, other, collation) < (after ? 0 : 1);
    }
  }

  private interface Rule {
    boolean holds(boolean inFirst, boolean inSecond);
  }

  /** A bound that is NULL is open. */
  static Intervals between(
      Value low, boolean lowIncluded, Value high, boolean highIncluded, Collation collation) {
    Intervals fromLow = low.isNull() ? NOT_NULL : above(low, !lowIncluded, collation);
    return high.isNull() ? fromLow : fromLow.minus(above(high, highIncluded, collation));
  }

  private static Intervals above(Value value, boolean after, Collation collation) {
    return switch (value) {
      case Value.OfLong(long number) when after ->
          number == Long.MAX_VALUE ? EMPTY : above(Value.of(number + 1), false, collation);
      case Value.OfLong(long number) when number == Long.MIN_VALUE -> NOT_NULL;
      case Value.OfWide(BigInteger number) when after ->
          above(Value.of(number.add(BigInteger.ONE)), false, collation);
      default -> new Intervals(false, false, List.of(new Cut(value, after, collation)));
    };
  }

  static Intervals unionOf(List<Intervals> sets) {
    if (sets.size() < 2) {
      return sets.isEmpty() ? EMPTY : sets.getFirst();
    }
    int half = sets.size() / 2;
    return unionOf(sets.subList(0, half)).or(unionOf(sets.subList(half, sets.size())));
  }

  boolean isEmpty() {
    return !hasNull && !fromLowest && cuts.isEmpty();
  }

  Intervals complement() {
    return new Intervals(!hasNull, !fromLowest, cuts);
  }

  Intervals and(Intervals other) {
    return combine(other, Boolean::logicalAnd);
  }

  Intervals or(Intervals other) {
    return combine(other, Boolean::logicalOr);
  }

  Intervals minus(Intervals other) {
    return and(other.complement());
  }

  /** The rows whose values are in it. */
  BitSet select(ColumnVector values, int rows) {
    long[] words = new long[Math.ceilDiv(rows, Long.SIZE)];
    long[] bounds =
        values instanceof LongVector
            ? cuts.stream().mapToLong(cut -> ((Value.OfLong) cut.value).value()).toArray()
            : null;
    for (int row = 0; row < rows; row++) {
      boolean inside;
      if (values.isNull(row)) {
        inside = hasNull;
      } else if (bounds != null) {
        int found = Arrays.binarySearch(bounds, ((LongVector) values).values()[row]);
        inside = isInsideAfter(found >= 0 ? found + 1 : -1 - found);
      } else {
        inside = isInsideAfter(cutsBelow(values.get(row)));
      }
      words[row >>> 6] |= (inside ? 1L : 0) << row;
    }
    return BitSet.valueOf(words);
  }

  private int cutsBelow(Value value) {
    int low = 0;
    for (int high = cuts.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (cuts.get(middle).isBelow(value)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private boolean isInsideAfter(int cutCount) {
    return fromLowest == ((cutCount & 1) == 0);
  }

  private Intervals combine(Intervals other, Rule rule) {
    List<Cut> merged = new ArrayList<>();
    boolean start = rule.holds(fromLowest, other.fromLowest);
    boolean inside = start;
    for (int own = 0, theirs = 0; own < cuts.size() || theirs < other.cuts.size(); ) {
      int order =
          own == cuts.size()
              ? 1
              : theirs == other.cuts.size() ? -1 : cuts.get(own).compareTo(other.cuts.get(theirs));
      Cut cut = order <= 0 ? cuts.get(own) : other.cuts.get(theirs);
      own += order <= 0 ? 1 : 0;
      theirs += order >= 0 ? 1 : 0;
      if (rule.holds(isInsideAfter(own), other.isInsideAfter(theirs)) != inside) {
        inside = !inside;
        merged.add(cut);
      }
    }
    return new Intervals(rule.holds(hasNull, other.hasNull), start, merged);
  }
}
