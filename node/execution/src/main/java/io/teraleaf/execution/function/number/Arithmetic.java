package io.teraleaf.execution.function.number;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.execution.function.exact.WideNumber;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** The loops of the arithmetic operators. */
final class Arithmetic {
  private Arithmetic() {}

  static ColumnVector apply(Operator operator, Arguments in) {
    if (operator.divides()) {
      nullWhereDivisorIsZero(in);
    }
    if (in.resultType().isFloating()) {
      return floating(operator, in);
    }
    Operator.Shifts shifts = operator.shifts(in.call());
    long[] left = Narrow.values(in.vector(0));
    long[] right = Narrow.values(in.vector(1));
    if (left == null || right == null || !shifts.areNarrow()) {
      return wide(operator, shifts, in);
    }
    try {
      return narrow(operator, shifts, left, right, in);
    } catch (ArithmeticException _) {
      return wide(operator, shifts, in);
    }
  }

  private static void nullWhereDivisorIsZero(Arguments in) {
    IntPredicate isZero =
        switch (in.vector(1)) {
          case DoubleVector doubles -> row -> doubles.values()[row] == 0;
          case WideVector wide -> row -> (wide.high()[row] | wide.low()[row]) == 0;
          default -> row -> in.longAt(1, row) == 0;
        };
    for (int row = 0; row < in.size(); row++) {
      if (isZero.test(row) && !in.isNull(row)) {
        in.workspace().warnOfDivisionByZero();
        in.nullAt(row);
      }
    }
  }

  private static DoubleVector floating(Operator operator, Arguments in) {
    double[] left = in.doubles(0);
    double[] right = in.doubles(1);
    double[] out = new double[in.size()];
    switch (operator) {
      case ADD -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = left[row] + right[row];
        }
      }
      case SUBTRACT -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = left[row] - right[row];
        }
      }
      case MULTIPLY -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = left[row] * right[row];
        }
      }
      case DIVIDE -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = left[row] / right[row];
        }
      }
      case REMAINDER -> Arrays.setAll(out, row -> left[row] % right[row]);
      case INTEGER_DIVIDE -> throw new IllegalArgumentException("DIV is exact");
    }
    for (int row = 0; row < out.length; row++) {
      if (!Double.isFinite(out[row])) {
        if (!in.isNull(row)) {
          throw in.outOfRange(row);
        }
        out[row] = 0;
      }
    }
    return new DoubleVector(out, in.nulls(), out.length);
  }

  private static ColumnVector narrow(
      Operator operator,
      Operator.Shifts shifts,
      long[] unscaledLeft,
      long[] unscaledRight,
      Arguments in) {
    long[] left = Narrow.scaleUp(unscaledLeft, in.size(), shifts.left());
    long[] right = Narrow.scaleUp(unscaledRight, in.size(), shifts.right());
    long[] out = new long[in.size()];
    switch (operator) {
      case ADD -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = Math.addExact(left[row], right[row]);
        }
      }
      case SUBTRACT -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = Math.subtractExact(left[row], right[row]);
        }
      }
      case MULTIPLY -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = Math.multiplyExact(left[row], right[row]);
        }
      }
      case DIVIDE -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = right[row] == 0 ? 0 : Narrow.divideRounded(left[row], right[row]);
        }
      }
      case INTEGER_DIVIDE -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = right[row] == 0 ? 0 : Math.divideExact(left[row], right[row]);
        }
      }
      case REMAINDER -> {
        for (int row = 0; row < out.length; row++) {
          out[row] = right[row] == 0 ? 0 : left[row] % right[row];
        }
      }
    }
    if (shifts.result() > 0) {
      long divisor = Decimals.powerOfTen(shifts.result());
      Arrays.setAll(out, row -> Narrow.divideRounded(out[row], divisor));
    }
    if (in.resultType().unsigned()) {
      for (int row = 0; row < out.length; row++) {
        if (out[row] < 0 && !in.isNull(row)) {
          throw in.outOfRange(row);
        }
      }
    }
    return Narrow.inLayout(new LongVector(out, in.nulls(), out.length), in.resultType().layout());
  }

  private static ColumnVector wide(Operator operator, Operator.Shifts shifts, Arguments in) {
    SqlType type = in.resultType();
    WideNumber right = new WideNumber();
    return in.mapToExact(
        type.layout(),
        (row, left) -> {
          left.set(in.vector(0), row).shift(shifts.left());
          right.set(in.vector(1), row).shift(shifts.right());
          WideNumber result =
              switch (operator) {
                case ADD -> left.add(right);
                case SUBTRACT -> left.add(right.negate());
                case MULTIPLY -> left.multiply(right).shift(-shifts.result());
                case DIVIDE -> left.divide(right, RoundingMode.HALF_UP);
                case INTEGER_DIVIDE -> left.divide(right, RoundingMode.DOWN);
                case REMAINDER -> left.remainder(right);
              };
          if (!result.fits(type)) {
            throw in.outOfRange(row);
          }
        });
  }
}
