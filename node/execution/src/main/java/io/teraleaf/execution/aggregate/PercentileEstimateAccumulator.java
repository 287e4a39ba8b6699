package io.teraleaf.execution.aggregate;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** APPROX_PERCENTILE. */
final class PercentileEstimateAccumulator extends EncodedAccumulator {
  private static final double MIN_TOLERANCE = 0.0001;
  private static final double MAX_TOLERANCE = 0.5;

  private final Fraction fraction;
  private final int levelCapacity;
  private @Nullable PercentileSketch[] sketches = {};
  private long sketchBytes;

  PercentileEstimateAccumulator(AggregateCall call, QueryContext context) {
    super(Layout.DOUBLE);
    fraction = Fraction.of(call, context);
    double tolerance =
        Fraction.setting(call, 1, "tolerance", MIN_TOLERANCE, MAX_TOLERANCE, context);
    // The tolerance is then at least four standard errors.
    levelCapacity = 2 * (int) Math.ceil(2.5 / tolerance);
  }

  @Override
  public void grow(int capacity) {
    sketches = Arrays.copyOf(sketches, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    DoubleVector column = (DoubleVector) arguments.column(0);
    for (int row = 0; row < column.size(); row++) {
      if (!column.isNull(row)) {
        PercentileSketch sketch = sketch(groups[row]);
        long before = sketch.retainedBytes();
        sketch.add(column.values()[row]);
        sketchBytes += sketch.retainedBytes() - before;
      }
    }
  }

  private PercentileSketch sketch(int group) {
    PercentileSketch sketch = sketches[group];
    if (sketch == null) {
      sketch = new PercentileSketch(levelCapacity);
      sketches[group] = sketch;
      sketchBytes += sketch.retainedBytes();
    }
    return sketch;
  }

  @Override
  void writeState(int group, ByteWriter state) {
    PercentileSketch sketch = sketches[group];
    if (sketch != null) {
      sketch.write(state);
    }
  }

  @Override
  void mergeState(int group, ByteReader state) {
    PercentileSketch sketch = sketch(group);
    long before = sketch.retainedBytes();
    sketch.merge(state);
    sketchBytes += sketch.retainedBytes() - before;
  }

  @Override
  void appendResult(int group, VectorBuilder results) {
    PercentileSketch sketch = sketches[group];
    if (sketch == null) {
      results.appendNull();
    } else {
      results.appendDouble(sketch.at(fraction));
    }
  }

  @Override
  public long retainedBytes() {
    return 8L * sketches.length + sketchBytes;
  }
}
