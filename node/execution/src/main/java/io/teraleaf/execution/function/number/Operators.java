package io.teraleaf.execution.function.number;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.BITS;
import static io.teraleaf.execution.function.call.Accepts.NUMBER;

import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.Not;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** Arithmetic, signs and bit operations. */
public final class Operators {
  public static final String NEGATE = "negate";
  public static final String ABS = "abs";

  private Operators() {}

  public static void declare(FunctionTable table) {
    for (Operator operator : Operator.values()) {
      table
          .define(operator.symbol())
          .takes(NUMBER, NUMBER)
          .aligns(operator::align)
          .returns(operator::resultType)
          .as(in -> Arithmetic.apply(operator, in));
    }
    table
        .define("mod")
        .about("a, b", "The remainder, with the sign of `a`")
        .takes(ANY, ANY)
        .rewrites(arguments -> table.resolve("%", arguments));
    table
        .define(NEGATE)
        .takes(NUMBER)
        .returns(Operators::negatedType)
        .as(in -> changeSign(in, true));
    table
        .define(ABS)
        .about("x", "The magnitude")
        .takes(NUMBER)
        .returns(arguments -> widest(arguments.getFirst().type()))
        .as(in -> changeSign(in, false));
    table
        .define("xor")
        .takes(ANY, ANY)
        .rewrites(arguments ->
            new Comparison(
                ComparisonOperator.NOT_EQUAL,
                isFalse(arguments.getFirst()),
                isFalse(arguments.getLast())));

    bitwise(table, "&", (left, right) -> left & right);
    bitwise(table, "|", (left, right) -> left | right);
    bitwise(table, "^", (left, right) -> left ^ right);
    bitwise(table, "<<", (bits, by) -> by >= 0 && by < Long.SIZE ? bits << by : 0);
    bitwise(table, ">>", (bits, by) -> by >= 0 && by < Long.SIZE ? bits >>> by : 0);
    table
        .define("~")
        .takes(BITS)
        .returns(SqlType.BIGINT_UNSIGNED)
        .as(in -> in.mapToUnsigned(row -> ~in.bits(0)[row]));
    table
        .define("bit_count")
        .about("n", "How many of its 64 bits are set")
        .takes(BITS)
        .returns(SqlType.BIGINT)
        .as(in -> in.mapToLongs(row -> Long.bitCount(in.bits(0)[row])));
  }

  private static Expression isFalse(Expression operand) {
    return new Not(Coercions.condition(operand));
  }

  private static void bitwise(FunctionTable table, String symbol, LongBinaryOperator operation) {
    table
        .define(symbol)
        .takes(BITS, BITS)
        .returns(SqlType.BIGINT_UNSIGNED)
        .as(in -> in.mapToUnsigned(row -> operation.applyAsLong(in.bits(0)[row], in.bits(1)[row])));
  }

  /** BIGINT for the integers, DOUBLE for FLOAT. */
  static SqlType widest(SqlType type) {
    if (type.isInteger()) {
      return SqlType.integer(TypeKind.BIGINT, type.unsigned());
    }
    return type.isFloating() ? SqlType.DOUBLE : SqlType.decimal(type.precision(), type.scale());
  }

  private static SqlType negatedType(List<Expression> arguments) {
    Expression operand = arguments.getFirst();
    SqlType type = operand.type();
    if (!type.isInteger()) {
      return widest(type);
    }
    return type.layout() == Layout.WIDE && operand.isStatementConstant()
        ? SqlType.decimal(type.precision(), 0)
        : SqlType.BIGINT;
  }

  private static ColumnVector changeSign(Arguments in, boolean alsoOfPositives) {
    SqlType type = in.resultType();
    if (type.isFloating()) {
      double[] values = in.doubles(0);
      return in.mapToDoubles(row -> alsoOfPositives ? -values[row] : Math.abs(values[row]));
    }
    return in.mapToExact(
        type.layout(),
        (row, number) -> {
          number.set(in.vector(0), row);
          if ((alsoOfPositives || number.signum() < 0) && !number.negate().fits(type)) {
            throw in.outOfRange(row);
          }
        });
  }
}
