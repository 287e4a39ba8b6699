package io.teraleaf.execution.pruning;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A condition reduced to tests of bare columns against values, which metadata can answer. */
public sealed interface ColumnTest {
  ColumnTest OPAQUE = new Opaque();
  ColumnTest NEVER = new AnyOf(List.of());

  /** For how many of a segment's rows a condition is true. */
  enum Verdict {
    NONE,
    SOME,
    ALL
  }

  Verdict judge(Segment segment);

  /** A condition of which metadata says nothing. */
  record Opaque() implements ColumnTest {
    @Override
    public Verdict judge(Segment segment) {
      return Verdict.SOME;
    }
  }

  /** A condition that is true only where the test is, but perhaps not for all of those rows. */
  record Implying(ColumnTest test) implements ColumnTest {
    @Override
    public Verdict judge(Segment segment) {
      return test.judge(segment) == Verdict.NONE ? Verdict.NONE : Verdict.SOME;
    }
  }

  record Missing(int column) implements ColumnTest {
    @Override
    public Verdict judge(Segment segment) {
      int nulls = segment.column(column).nullCount();
      return nulls == 0 ? Verdict.NONE : nulls == segment.rowCount() ? Verdict.ALL : Verdict.SOME;
    }
  }

  /** The column is not NULL and lies between the bounds, of which a NULL one is open. */
  record Range(
      int column,
      Collation collation,
      Value low,
      boolean lowIncluded,
      Value high,
      boolean highIncluded)
      implements ColumnTest {
    static Range point(int column, Collation collation, Value value) {
      return new Range(column, collation, value, true, value, true);
    }

    public boolean isBelow(Value value) {
      return !low.isNull() && Value.compare(value, low, collation) < (lowIncluded ? 0 : 1);
    }

    public boolean isAbove(Value value) {
      return !high.isNull() && Value.compare(high, value, collation) < (highIncluded ? 0 : 1);
    }

    public boolean isPoint() {
      return lowIncluded
          && highIncluded
          && !low.isNull()
          && (low.equals(high) || Value.compare(low, high, collation) == 0);
    }

    /** The values that lie in both ranges of a column; null if there are plainly none. */
    @Nullable Range intersect(Range other) {
      Range lower = !low.isNull() && !other.isBelow(low) ? this : other;
      Range upper = !high.isNull() && !other.isAbove(high) ? this : other;
      Range both =
          new Range(
              column, collation, lower.low, lower.lowIncluded, upper.high, upper.highIncluded);
      boolean empty =
          !both.low.isNull()
              && !both.high.isNull()
              && (both.isAbove(both.low) || both.isBelow(both.high));
      return empty ? null : both;
    }

    @Override
    public Verdict judge(Segment segment) {
      SegmentColumn stored = segment.column(column);
      if (!stored.hasBounds()) {
        return Verdict.SOME;
      }
      if (stored.min().isNull() || isBelow(stored.max()) || isAbove(stored.min())) {
        return Verdict.NONE;
      }
      boolean covered = stored.nullCount() == 0 && !isBelow(stored.min()) && !isAbove(stored.max());
      return covered ? Verdict.ALL : Verdict.SOME;
    }
  }

  /** The column equals one of some values, which are in ascending order and not NULL. */
  record OneOf(int column, Collation collation, List<Value> values) implements ColumnTest {
    @Override
    public Verdict judge(Segment segment) {
      SegmentColumn stored = segment.column(column);
      if (!stored.hasBounds()) {
        return Verdict.SOME;
      }
      int place =
          Collections.binarySearch(values, stored.min(), (a, b) -> Value.compare(a, b, collation));
      int first = place < 0 ? -1 - place : place;
      return first == values.size()
          ? Verdict.NONE
          : Range.point(column, collation, values.get(first)).judge(segment);
    }
  }

  record AnyOf(List<ColumnTest> tests) implements ColumnTest {
    @Override
    public Verdict judge(Segment segment) {
      return tests.stream()
          .map(test -> test.judge(segment))
          .max(Comparator.naturalOrder())
          .orElse(Verdict.NONE);
    }
  }

  record AllOf(List<ColumnTest> tests) implements ColumnTest {
    @Override
    public Verdict judge(Segment segment) {
      return tests.stream()
          .map(test -> test.judge(segment))
          .min(Comparator.naturalOrder())
          .orElse(Verdict.ALL);
    }
  }
}
