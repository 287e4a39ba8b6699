package io.teraleaf.execution.window;

import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.aggregate.Moments;

/** VAR_POP or VAR_SAMP. */
final class VarianceFold implements Fold {
  private final boolean ofSample;
  private final Moments moments = new Moments();

  VarianceFold(boolean ofSample) {
    this.ofSample = ofSample;
  }

  @Override
  public void grow(int capacity) {
    moments.grow(capacity);
  }

  @Override
  public void clear(int slot) {
    moments.clear(slot);
  }

  @Override
  public void add(int slot, ColumnVector values, int row) {
    moments.add(slot, ((DoubleVector) values).values()[row]);
  }

  @Override
  public void merge(int slot, int other) {
    moments.merge(slot, other);
  }

  @Override
  public void append(int slot, VectorBuilder results) {
    moments.appendVariance(slot, ofSample, results);
  }
}
