package io.teraleaf.execution.scan;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Value;
import io.teraleaf.storage.segment.Segment;
import io.teraleaf.storage.segment.SegmentColumn;
import java.util.Comparator;
import java.util.List;

/** A condition reduced to tests of bare columns against values, which metadata can answer. */
sealed interface ColumnTest {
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
    boolean isBelow(Value value) {
      return !low.isNull() && Value.compare(value, low, collation) < (lowIncluded ? 0 : 1);
    }

    boolean isAbove(Value value) {
      return !high.isNull() && Value.compare(high, value, collation) < (highIncluded ? 0 : 1);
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
