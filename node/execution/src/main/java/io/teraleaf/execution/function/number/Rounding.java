package io.teraleaf.execution.function.number;

import static io.teraleaf.execution.function.call.Accepts.INTEGER;
import static io.teraleaf.execution.function.call.Accepts.NUMBER;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.call.Literals;
import io.teraleaf.sql.expression.Expression;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.DoubleUnaryOperator;

/** ROUND and its kin. Exact numbers round half away from zero, and doubles half to even. */
public final class Rounding {
  /** Rounding this far left of the point leaves nothing of any exact number. */
  private static final int MIN_PLACES = -SqlType.MAX_DECIMAL_DIGITS - 1;

  private Rounding() {}

  public static void declare(FunctionTable table) {
    table
        .define("round")
        .about(
            "x[, places]",
            "The nearest number with so many places. Exact numbers round half away from zero, and doubles half to even")
        .takes(NUMBER)
        .optional(INTEGER)
        .returns(Rounding::roundedType)
        .as(in -> round(in, RoundingMode.HALF_UP, Math::rint));
    table
        .define("truncate")
        .about("x, places", "`x` cut towards zero")
        .takes(NUMBER, INTEGER)
        .returns(Rounding::roundedType)
        .as(in ->
            round(
                in, RoundingMode.DOWN, value -> value < 0 ? Math.ceil(value) : Math.floor(value)));
    table
        .define("floor")
        .about("x", "The greatest integer up to `x`")
        .takes(NUMBER)
        .returns(Rounding::wholeType)
        .as(in -> round(in, RoundingMode.FLOOR, Math::floor));
    table
        .define("ceiling", "ceil")
        .about("x", "The least integer from `x` on")
        .takes(NUMBER)
        .returns(Rounding::wholeType)
        .as(in -> round(in, RoundingMode.CEILING, Math::ceil));
  }

  /** A double rounded to so many places after the point. */
  public static double round(double value, long places, DoubleUnaryOperator toWhole) {
    if (places == 0) {
      return toWhole.applyAsDouble(value);
    }
    double unit = Math.pow(10, Math.abs((double) places));
    if (places < 0) {
      return Double.isInfinite(unit) ? 0 : toWhole.applyAsDouble(value / unit) * unit;
    }
    return Double.isFinite(value * unit) ? toWhole.applyAsDouble(value * unit) / unit : value;
  }

  private static SqlType roundedType(List<Expression> arguments) {
    SqlType type = arguments.getFirst().type();
    if (type.kind() != TypeKind.DECIMAL) {
      return Operators.widest(type);
    }
    long places =
        arguments.size() == 1 ? 0 : Literals.integer(arguments.getLast()).orElse(type.scale());
    return Operator.decimal(
        type.precision() - type.scale() + 1, Math.clamp(places, 0, type.scale()));
  }

  private static SqlType wholeType(List<Expression> arguments) {
    SqlType type = arguments.getFirst().type();
    if (type.kind() != TypeKind.DECIMAL) {
      return Operators.widest(type);
    }
    int digits = type.precision() - type.scale() + 1;
    return digits <= SqlType.MAX_LONG_DIGITS ? SqlType.BIGINT : Operator.decimal(digits, 0);
  }

  private static ColumnVector round(Arguments in, RoundingMode mode, DoubleUnaryOperator toWhole) {
    SqlType type = in.resultType();
    if (type.isFloating()) {
      double[] values = in.doubles(0);
      return in.mapToDoubles(
          row -> in.finite(round(values[row], in.longAt(1, row, 0), toWhole), row));
    }
    int scale = in.type(0).scale();
    return in.mapToExact(
        type.layout(),
        (row, number) -> {
          int places = Math.clamp(in.longAt(1, row, 0), MIN_PLACES, scale);
          if (!number
              .set(in.vector(0), row)
              .shift(places - scale, mode)
              .shift(type.scale() - places)
              .fits(type)) {
            throw in.outOfRange(row);
          }
        });
  }
}
