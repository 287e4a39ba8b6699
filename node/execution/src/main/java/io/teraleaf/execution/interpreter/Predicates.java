package io.teraleaf.execution.interpreter;

import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.function.call.Rows;
import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.sql.expression.ComparisonOperator;

/** The loops of comparisons, NOT and IS NULL. */
final class Predicates {
  private Predicates() {}

  static LongVector not(ColumnVector operand) {
    long[] values = ((LongVector) operand).values();
    long[] out = new long[operand.size()];
    for (int row = 0; row < out.length; row++) {
      out[row] = values[row] == 0 ? 1 : 0;
    }
    return new LongVector(out, operand.nulls(), out.length);
  }

  static LongVector isNull(ColumnVector operand) {
    boolean[] nulls = operand.nulls();
    long[] out = new long[operand.size()];
    for (int row = 0; nulls != null && row < out.length; row++) {
      out[row] = nulls[row] ? 1 : 0;
    }
    return LongVector.of(out);
  }

  static LongVector compare(
      ComparisonOperator operator, ColumnVector left, ColumnVector right, Collation collation) {
    if (left instanceof WideVector) {
      long[] narrowLeft = Narrow.values(left);
      long[] narrowRight = Narrow.values(right);
      if (narrowLeft != null && narrowRight != null) {
        return compare(
            operator,
            new LongVector(narrowLeft, left.nulls(), left.size()),
            new LongVector(narrowRight, right.nulls(), right.size()),
            collation);
      }
    }
    long[] out = new long[left.size()];
    boolean[] nulls = Rows.eitherNull(left.nulls(), right.nulls(), out.length);
    switch (operator) {
      case EQUAL, NULL_SAFE_EQUAL -> equal(left, right, collation, out, 0);
      case NOT_EQUAL -> equal(left, right, collation, out, 1);
      case LESS -> less(left, right, collation, out, 0);
      case GREATER_OR_EQUAL -> less(left, right, collation, out, 1);
      case GREATER -> less(right, left, collation, out, 0);
      case LESS_OR_EQUAL -> less(right, left, collation, out, 1);
    }
    if (operator != ComparisonOperator.NULL_SAFE_EQUAL || nulls == null) {
      return new LongVector(out, nulls, out.length);
    }
    for (int row = 0; row < out.length; row++) {
      if (nulls[row]) {
        out[row] = left.isNull(row) && right.isNull(row) ? 1 : 0;
      }
    }
    return LongVector.of(out);
  }

  private static void equal(
      ColumnVector first, ColumnVector second, Collation collation, long[] out, long inverted) {
    if (first instanceof LongVector(long[] left, _, _)
        && second instanceof LongVector(long[] right, _, _)) {
      for (int row = 0; row < out.length; row++) {
        long difference = left[row] ^ right[row];
        out[row] = (~(difference | -difference) >>> 63) ^ inverted;
      }
    } else if (first instanceof DoubleVector(double[] left, _, _)
        && second instanceof DoubleVector(double[] right, _, _)) {
      for (int row = 0; row < out.length; row++) {
        out[row] = (left[row] == right[row] ? 1 : 0) ^ inverted;
      }
    } else {
      for (int row = 0; row < out.length; row++) {
        out[row] = (RowOrder.compare(first, row, second, row, collation) == 0 ? 1 : 0) ^ inverted;
      }
    }
  }

  private static void less(
      ColumnVector first, ColumnVector second, Collation collation, long[] out, long inverted) {
    if (first instanceof LongVector(long[] left, _, _)
        && second instanceof LongVector(long[] right, _, _)) {
      for (int row = 0; row < out.length; row++) {
        out[row] = Narrow.less(left[row], right[row]) ^ inverted;
      }
    } else if (first instanceof DoubleVector(double[] left, _, _)
        && second instanceof DoubleVector(double[] right, _, _)) {
      for (int row = 0; row < out.length; row++) {
        out[row] = (left[row] < right[row] ? 1 : 0) ^ inverted;
      }
    } else {
      for (int row = 0; row < out.length; row++) {
        out[row] = (RowOrder.compare(first, row, second, row, collation) < 0 ? 1 : 0) ^ inverted;
      }
    }
  }
}
