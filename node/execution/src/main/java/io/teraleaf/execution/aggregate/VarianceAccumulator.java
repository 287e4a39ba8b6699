package io.teraleaf.execution.aggregate;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.VectorBuilder;

/** VAR_POP or VAR_SAMP. */
final class VarianceAccumulator extends EncodedAccumulator {
  private final boolean ofSample;
  private final Moments moments = new Moments();

  VarianceAccumulator(boolean ofSample) {
    super(Layout.DOUBLE);
    this.ofSample = ofSample;
  }

  @Override
  public void grow(int capacity) {
    moments.grow(capacity);
  }

  @Override
  public void add(int[] groups, Batch arguments) {
    DoubleVector column = (DoubleVector) arguments.column(0);
    double[] values = column.values();
    for (int row = 0; row < column.size(); row++) {
      if (!column.isNull(row)) {
        moments.add(groups[row], values[row]);
      }
    }
  }

  @Override
  void writeState(int group, ByteWriter state) {
    moments.write(group, state);
  }

  @Override
  void mergeState(int group, ByteReader state) {
    moments.merge(group, state);
  }

  @Override
  void appendResult(int group, VectorBuilder results) {
    moments.appendVariance(group, ofSample, results);
  }

  @Override
  public long retainedBytes() {
    return (long) Moments.STATE_BYTES * moments.capacity();
  }
}
