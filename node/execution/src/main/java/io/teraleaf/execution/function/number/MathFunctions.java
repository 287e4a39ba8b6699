package io.teraleaf.execution.function.number;

import static io.teraleaf.execution.function.call.Accepts.BITS;
import static io.teraleaf.execution.function.call.Accepts.DOUBLE;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;
import java.util.IdentityHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToLongFunction;

/** Functions of doubles. {@link StrictMath} gives every node the same digits. */
public final class MathFunctions {
  private static final double LN_2 = StrictMath.log(2);

  private MathFunctions() {}

  public static void declare(FunctionTable table) {
    unary(
        table.define("sqrt").about("x", "The square root; NULL for a negative number"), Math::sqrt);
    unary(table.define("exp").about("x", "e to the power of `x`"), StrictMath::exp);
    unary(table.define("sin").about("x", "The sine of an angle in radians"), StrictMath::sin);
    unary(table.define("cos").about("x", "The cosine"), StrictMath::cos);
    unary(table.define("tan").about("x", "The tangent"), StrictMath::tan);
    unary(table.define("cot").about("x", "The cotangent"), angle -> 1 / StrictMath.tan(angle));
    unary(table.define("asin").about("x", "The arc sine; NULL outside -1 to 1"), StrictMath::asin);
    unary(
        table.define("acos").about("x", "The arc cosine; NULL outside -1 to 1"), StrictMath::acos);
    unary(table.define("degrees").about("x", "Radians as degrees"), Math::toDegrees);
    unary(table.define("radians").about("x", "Degrees as radians"), Math::toRadians);
    logarithm(
        table
            .define("ln")
            .about("x", "The natural logarithm; NULL, with a warning, unless `x` is positive"),
        StrictMath::log);
    logarithm(table.define("log2").about("x", "The logarithm to base 2"), MathFunctions::log2);
    logarithm(table.define("log10").about("x", "The logarithm to base 10"), StrictMath::log10);
    table
        .define("log")
        .about("[base,] x", "The logarithm, by default the natural one")
        .takes(DOUBLE)
        .optional(DOUBLE)
        .returns(SqlType.DOUBLE)
        .as(MathFunctions::logToBase);
    table
        .define("atan", "atan2")
        .about("y[, x]", "The arc tangent of `y / x`, in the quadrant of both")
        .takes(DOUBLE)
        .optional(DOUBLE)
        .returns(SqlType.DOUBLE)
        .as(in ->
            in.mapToDoubles(row ->
                StrictMath.atan2(in.doubles(0)[row], in.count() == 1 ? 1 : in.doubles(1)[row])));
    table
        .define("pow", "power")
        .about("x, y", "`x` to the power of `y`")
        .takes(DOUBLE, DOUBLE)
        .returns(SqlType.DOUBLE)
        .as(in ->
            in.mapToDoubles(
                row -> in.finite(StrictMath.pow(in.doubles(0)[row], in.doubles(1)[row]), row)));
    table
        .define("sign")
        .about("x", "-1, 0 or 1")
        .takes(DOUBLE)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> (long) Math.signum(in.doubles(0)[row])));
    table
        .define("pi")
        .about("", "The DOUBLE nearest to pi")
        .rewrites(_ -> new Literal(Value.of(Math.PI), SqlType.DOUBLE));
    table
        .define("rand")
        .about("[seed]", "A random number from 0 up to 1, new for each row")
        .optional(BITS)
        .seesNulls()
        .nondeterministic()
        .returns(SqlType.DOUBLE)
        .as(MathFunctions::random);
  }

  /** An argument outside the function's domain gives NULL. */
  private static void unary(Definition definition, DoubleUnaryOperator function) {
    definition
        .takes(DOUBLE)
        .returns(SqlType.DOUBLE)
        .as(in ->
            in.mapToDoubles(row -> {
              double result = function.applyAsDouble(in.doubles(0)[row]);
              return Double.isNaN(result) ? in.nullAt(row) : in.finite(result, row);
            }));
  }

  private static void logarithm(Definition definition, DoubleUnaryOperator function) {
    definition
        .takes(DOUBLE)
        .returns(SqlType.DOUBLE)
        .as(in ->
            in.mapToDoubles(row -> {
              double value = in.doubles(0)[row];
              return value > 0 ? function.applyAsDouble(value) : noLogarithm(in, row);
            }));
  }

  private static DoubleVector logToBase(Arguments in) {
    double[] values = in.doubles(in.count() - 1);
    return in.mapToDoubles(row -> {
      double base = in.count() == 1 ? Math.E : in.doubles(0)[row];
      boolean defined = values[row] > 0 && base > 0 && base != 1;
      return defined ? StrictMath.log(values[row]) / StrictMath.log(base) : noLogarithm(in, row);
    });
  }

  /** Splitting off the exponent keeps the powers of two exact. */
  private static double log2(double value) {
    int exponent = value > 0.5 && value < 2 ? 0 : Math.getExponent(value);
    return exponent + StrictMath.log(Math.scalb(value, -exponent)) / LN_2;
  }

  private static double noLogarithm(Arguments in, int row) {
    return in.nullAt(row, ErrorCode.INVALID_LOGARITHM, "Invalid argument for logarithm");
  }

  private static DoubleVector random(Arguments in) {
    if (in.count() == 0) {
      return in.mapToDoubles(_ -> ThreadLocalRandom.current().nextDouble());
    }
    IntToLongFunction seed = row -> in.vector(0).isNull(row) ? 0 : in.bits(0)[row];
    if (!in.call().arguments().getFirst().isConstant()) {
      return in.mapToDoubles(row -> new SeededRandom(seed.applyAsLong(row)).next());
    }
    return in.workspace()
        .context()
        .shared(Sequences.class, Sequences.class, Sequences::new)
        .draw(in, seed.applyAsLong(0));
  }

  /** Each RAND(seed) in a statement has one sequence, from which all threads draw. */
  private static final class Sequences {
    private final IdentityHashMap<Expression, SeededRandom> byCall = new IdentityHashMap<>();

    synchronized DoubleVector draw(Arguments in, long seed) {
      SeededRandom sequence = byCall.computeIfAbsent(in.call(), _ -> new SeededRandom(seed));
      return in.mapToDoubles(_ -> sequence.next());
    }
  }

  /** Gives the sequence that MySQL gives for a seed. */
  private static final class SeededRandom {
    private static final long MODULUS = 0x3FFF_FFFF;

    private long first;
    private long second;

    SeededRandom(long seed) {
      first = Integer.toUnsignedLong((int) seed * 0x10001 + 55_555_555) % MODULUS;
      second = Integer.toUnsignedLong((int) seed * 0x1000_0001) % MODULUS;
    }

    double next() {
      first = (first * 3 + second) % MODULUS;
      second = (first + second + 33) % MODULUS;
      return (double) first / MODULUS;
    }
  }
}
