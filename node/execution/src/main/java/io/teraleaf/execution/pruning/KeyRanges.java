package io.teraleaf.execution.pruning;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.pruning.ColumnTest.Range;
import io.teraleaf.storage.index.KeyRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The ranges of a key that hold every row which passes some tests.
 *
 * <p>The tests are multiplied out into boxes, each with at most one range for each of the key's
 * columns. Leaving a test out only widens the boxes, so whatever is hard to use is left out.
 */
final class KeyRanges {
  static final int MAX_RANGES = 10_000;

  private static final Value LOWEST = Value.of(Long.MIN_VALUE);
  private static final Value HIGHEST = Value.of(Long.MAX_VALUE);

  private KeyRanges() {}

  /** Null if the tests do not narrow the key's first column; empty if no row can pass. */
  static @Nullable List<KeyRange> of(List<ColumnTest> tests, List<Integer> key) {
    List<@Nullable Range[]> boxes = allOf(tests, key);
    if (boxes == null) {
      return null;
    }
    List<KeyRange> ranges = new ArrayList<>(boxes.size());
    for (@Nullable Range[] box : boxes) {
      KeyRange range = toKeyRange(box);
      if (range.equal().isEmpty() && range.low() == null && range.high() == null) {
        return null;
      }
      ranges.add(range);
    }
    return ranges.size() < 2 ? ranges : List.copyOf(new LinkedHashSet<>(ranges));
  }

  /** Whether each range is one whole key. */
  static boolean arePoints(List<KeyRange> ranges, List<Integer> key) {
    for (KeyRange range : ranges) {
      if (range.equal().size() < key.size()) {
        return false;
      }
    }
    return true;
  }

  /** Null stands for all keys. */
  private static @Nullable List<@Nullable Range[]> boxes(ColumnTest test, List<Integer> key) {
    return switch (test) {
      case Range range when key.contains(range.column()) ->
          Collections.<@Nullable Range[]>singletonList(box(range, key));
      case ColumnTest.OneOf(int column, Collation collation, List<Value> values)
          when key.contains(column) -> {
        List<@Nullable Range[]> boxes = new ArrayList<>(values.size());
        values.forEach(value -> boxes.add(box(Range.point(column, collation, value), key)));
        yield boxes;
      }
      case ColumnTest.Implying(ColumnTest wider) -> boxes(wider, key);
      case ColumnTest.AllOf(List<ColumnTest> tests) -> allOf(tests, key);
      case ColumnTest.AnyOf(List<ColumnTest> tests) -> anyOf(tests, key);
      default -> null;
    };
  }

  private static @Nullable Range[] box(Range range, List<Integer> key) {
    @Nullable Range[] box = new Range[key.size()];
    box[key.indexOf(range.column())] = range;
    return box;
  }

  private static @Nullable List<@Nullable Range[]> anyOf(
      List<ColumnTest> tests, List<Integer> key) {
    List<@Nullable Range[]> union = new ArrayList<>();
    for (ColumnTest test : tests) {
      List<@Nullable Range[]> boxes = boxes(test, key);
      if (boxes == null || union.size() + boxes.size() > MAX_RANGES) {
        return null;
      }
      union.addAll(boxes);
    }
    return union;
  }

  private static @Nullable List<@Nullable Range[]> allOf(
      List<ColumnTest> tests, List<Integer> key) {
    List<@Nullable Range[]> common = null;
    for (ColumnTest test : tests) {
      List<@Nullable Range[]> boxes = boxes(test, key);
      if (boxes != null) {
        common = common == null ? boxes : intersect(common, boxes);
      }
    }
    return common;
  }

  private static List<@Nullable Range[]> intersect(
      List<@Nullable Range[]> left, List<@Nullable Range[]> right) {
    if (left.size() * right.size() > MAX_RANGES) {
      return left.getFirst()[0] != null ? left : right;
    }
    List<@Nullable Range[]> common = new ArrayList<>();
    for (@Nullable Range[] first : left) {
      for (@Nullable Range[] second : right) {
        @Nullable Range[] box = first.clone();
        if (narrow(box, second)) {
          common.add(box);
        }
      }
    }
    return common;
  }

  /** False if nothing is left of the box. */
  private static boolean narrow(@Nullable Range[] box, @Nullable Range[] other) {
    for (int part = 0; part < box.length; part++) {
      Range own = box[part];
      Range limit = other[part];
      if (limit != null) {
        box[part] = own == null ? limit : own.intersect(limit);
        if (box[part] == null) {
          return false;
        }
      }
    }
    return true;
  }

  private static KeyRange toKeyRange(@Nullable Range[] box) {
    List<Value> equal = new ArrayList<>(box.length);
    for (Range range : box) {
      if (range == null) {
        break;
      }
      if (!range.isPoint()) {
        return new KeyRange(
            equal,
            bound(range.low(), range.lowIncluded(), LOWEST),
            bound(range.high(), range.highIncluded(), HIGHEST));
      }
      equal.add(range.low());
    }
    return KeyRange.point(equal);
  }

  private static KeyRange.@Nullable Bound bound(Value value, boolean included, Value open) {
    return value.isNull() || value.equals(open) ? null : new KeyRange.Bound(value, included);
  }
}
