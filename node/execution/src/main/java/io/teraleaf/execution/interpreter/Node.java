package io.teraleaf.execution.interpreter;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;

/** A part of an expression, ready to run on one thread. Batches are never empty. */
public interface Node {
  ColumnVector evaluate(Batch batch);
}
