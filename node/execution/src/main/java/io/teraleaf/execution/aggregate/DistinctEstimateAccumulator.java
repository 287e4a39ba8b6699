package io.teraleaf.execution.aggregate;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** APPROX_COUNT_DISTINCT. */
final class DistinctEstimateAccumulator extends EncodedAccumulator {
  private final List<SqlType> types;
  private @Nullable DistinctSketch[] sketches = {};
  private long sketchBytes;

  DistinctEstimateAccumulator(AggregateCall call) {
    super(Layout.LONG);
    types = call.arguments().stream().map(Expression::type).toList();
  }

  @Override
  public void grow(int capacity) {
    sketches = Arrays.copyOf(sketches, capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    long[] hashes = RowHashes.of(arguments, types);
    boolean[] skipped = NullRows.of(arguments.columns());
    for (int row = 0; row < hashes.length; row++) {
      if (skipped == null || !skipped[row]) {
        DistinctSketch sketch = sketch(groups[row]);
        long before = sketch.retainedBytes();
        // A shard holds a range of these hashes, so they are mixed again.
        sketch.add(Hashes.mix(hashes[row]));
        sketchBytes += sketch.retainedBytes() - before;
      }
    }
  }

  private DistinctSketch sketch(int group) {
    DistinctSketch sketch = sketches[group];
    if (sketch == null) {
      sketch = new DistinctSketch();
      sketches[group] = sketch;
      sketchBytes += sketch.retainedBytes();
    }
    return sketch;
  }

  @Override
  void writeState(int group, ByteWriter state) {
    DistinctSketch sketch = sketches[group];
    if (sketch != null) {
      sketch.write(state);
    }
  }

  @Override
  void mergeState(int group, ByteReader state) {
    DistinctSketch sketch = sketch(group);
    long before = sketch.retainedBytes();
    sketch.merge(state);
    sketchBytes += sketch.retainedBytes() - before;
  }

  @Override
  void appendResult(int group, VectorBuilder results) {
    DistinctSketch sketch = sketches[group];
    results.appendLong(sketch == null ? 0 : sketch.estimate());
  }

  @Override
  public long retainedBytes() {
    return 8L * sketches.length + sketchBytes;
  }
}
