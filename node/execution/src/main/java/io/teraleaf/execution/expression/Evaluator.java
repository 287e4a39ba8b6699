package io.teraleaf.execution.expression;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;

/** Computes one expression, batch by batch. For one thread at a time. */
public interface Evaluator {
  /**
   * Gives a value for each row. It reads only the columns that its expression names, and later
   * calls leave the result unchanged.
   */
  ColumnVector evaluate(Batch batch);

  /** Whether bytecode has served any of the batches so far. */
  boolean isCompiled();
}
