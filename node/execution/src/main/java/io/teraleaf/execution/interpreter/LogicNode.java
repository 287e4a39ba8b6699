package io.teraleaf.execution.interpreter;

import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.sql.expression.Expression;
import java.util.Arrays;
import java.util.List;

/** AND or OR. A term sees only the rows that the terms before it left undecided. */
final class LogicNode implements Node {
  private final List<Branch> terms;
  private final boolean decidingTruth;

  /** {@code decidingTruth} is the truth of a term that settles the result: false for AND. */
  LogicNode(List<Expression> terms, boolean decidingTruth, Interpreter interpreter) {
    this.terms = terms.stream().map(term -> new Branch(term, interpreter)).toList();
    this.decidingTruth = decidingTruth;
  }

  @Override
  public ColumnVector evaluate(Batch batch) {
    int size = batch.size();
    int[] open = Branch.allRows(size);
    int openCount = size;
    boolean[] unknown = null;
    for (int term = 0; term < terms.size() && openCount > 0; term++) {
      LongVector truth = (LongVector) terms.get(term).evaluate(batch, open, openCount);
      boolean[] nulls = truth.nulls();
      if (nulls == null) {
        openCount = keepUndecided(truth.values(), open, openCount);
      } else {
        unknown = unknown == null ? new boolean[size] : unknown;
        openCount = keepUndecided(truth.values(), nulls, open, openCount, unknown);
      }
    }
    long[] result = new long[size];
    if (decidingTruth) {
      Arrays.fill(result, 1);
    }
    boolean[] resultNulls = unknown == null ? null : new boolean[size];
    for (int i = 0; i < openCount; i++) {
      result[open[i]] = decidingTruth ? 0 : 1;
      if (unknown != null && resultNulls != null) {
        resultNulls[open[i]] = unknown[open[i]];
      }
    }
    return new LongVector(result, resultNulls, size);
  }

  private int keepUndecided(long[] truth, int[] open, int count) {
    int deciding = decidingTruth ? 1 : 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      open[kept] = open[i];
      kept += (int) ((truth[i] | -truth[i]) >>> 63) ^ deciding;
    }
    return kept;
  }

  private int keepUndecided(
      long[] truth, boolean[] nulls, int[] open, int count, boolean[] unknown) {
    int kept = 0;
    for (int i = 0; i < count; i++) {
      unknown[open[i]] |= nulls[i];
      open[kept] = open[i];
      kept += nulls[i] || (truth[i] != 0) != decidingTruth ? 1 : 0;
    }
    return kept;
  }
}
