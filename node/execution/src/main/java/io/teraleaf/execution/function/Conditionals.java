package io.teraleaf.execution.function;

import static io.teraleaf.execution.function.call.Accepts.ANY;
import static io.teraleaf.execution.function.call.Accepts.NUMBER;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.order.RowOrder;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.function.call.Arguments;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.When;
import java.util.List;

/** The functions that choose among their arguments. */
public final class Conditionals {
  /** The interpreter evaluates this one itself, each argument only for the rows that reach it. */
  public static final String COALESCE = "coalesce";

  private Conditionals() {}

  static void declare(FunctionTable table) {
    table
        .define(Coercions.FAILURE)
        .nondeterministic()
        .as(in -> {
          if (in.size() > 0) {
            throw new SqlException(
                ErrorCode.ofNumber((int) in.longAt(0, 0)), in.strings(1).text(0));
          }
          return ColumnVector.repeat(in.resultType().layout(), Value.NULL, 0);
        });
    table
        .define("if")
        .about("condition, a, b", "`a` if the condition is true, and else `b`")
        .takes(ANY, ANY, ANY)
        .rewrites(arguments ->
            Coercions.caseOf(
                List.of(new When(arguments.get(0), arguments.get(1))), arguments.get(2)));
    table
        .define("nullif")
        .about("a, b", "NULL if they are equal, and else `a`")
        .takes(ANY, ANY)
        .rewrites(Conditionals::nullIf);
    table
        .define("isnull")
        .about("x", "Whether `x` is NULL")
        .takes(ANY)
        .rewrites(arguments -> new IsNull(arguments.getFirst()));
    table
        .define("ifnull")
        .about("a, b", "`a`, or `b` if that is NULL")
        .takes(ANY, ANY)
        .rewrites(Conditionals::coalesce);
    table
        .define(COALESCE)
        .about("a, ...", "The first that is not NULL")
        .takes(ANY)
        .andMore()
        .rewrites(Conditionals::coalesce);
    table
        .define("greatest")
        .about("a, b, ...", "The greatest")
        .takes(ANY, ANY)
        .andMore()
        .aligns(Conditionals::comparable)
        .returns(Coercions::commonType)
        .as(in -> extreme(in, 1));
    table
        .define("least")
        .about("a, b, ...", "The least")
        .takes(ANY, ANY)
        .andMore()
        .aligns(Conditionals::comparable)
        .returns(Coercions::commonType)
        .as(in -> extreme(in, -1));
    table
        .define("interval")
        .about("x, bound, ...", "How many of the ascending bounds `x` has reached; -1 for NULL")
        .takes(NUMBER, NUMBER)
        .andMore()
        .seesNulls()
        .aligns(arguments -> {
          SqlType type = Coercions.comparisonType(arguments);
          return arguments.stream().map(argument -> Coercions.widen(argument, type)).toList();
        })
        .returns(SqlType.BIGINT)
        .as(Conditionals::boundsReached);
  }

  private static LongVector boundsReached(Arguments in) {
    return in.mapToLongs(row -> {
      int bound = 1;
      while (bound < in.count()
          && RowOrder.compare(in.vector(bound), row, in.vector(0), row, Collation.BINARY) <= 0) {
        bound++;
      }
      return in.vector(0).isNull(row) ? -1 : bound - 1;
    });
  }

  private static Expression nullIf(List<Expression> arguments) {
    Expression value = arguments.getFirst();
    Expression equal = Coercions.compare(ComparisonOperator.EQUAL, value, arguments.getLast());
    return new Case(
        List.of(new When(equal, new Literal(Value.NULL, value.type()))), value, value.type());
  }

  private static Expression coalesce(List<Expression> arguments) {
    SqlType type = Coercions.commonType(arguments);
    return new Call(
        COALESCE,
        arguments.stream().map(argument -> Coercions.result(argument, type)).toList(),
        type,
        true);
  }

  /** Among dates, a string is read as a date before it is compared, though the result is text. */
  private static List<Expression> comparable(List<Expression> arguments) {
    SqlType type = Coercions.commonType(arguments);
    List<Expression> dates =
        arguments.stream().filter(argument -> argument.type().isTemporal()).toList();
    if (!type.isString()
        || dates.isEmpty()
        || Coercions.commonType(dates).kind() == TypeKind.TIME) {
      return arguments.stream()
          .map(argument ->
              type.isString() ? Coercions.result(argument, type) : Coercions.cast(argument, type))
          .toList();
    }
    SqlType dateType = Coercions.commonType(dates);
    return arguments.stream()
        .map(argument -> Coercions.text(Coercions.cast(argument, dateType)))
        .toList();
  }

  private static ColumnVector extreme(Arguments in, int direction) {
    SqlType type = in.resultType();
    VectorBuilder out = new VectorBuilder(type.layout(), in.size());
    for (int row = 0; row < in.size(); row++) {
      if (in.isNull(row)) {
        out.appendNull();
        continue;
      }
      ColumnVector best = in.vector(0);
      for (int i = 1; i < in.count(); i++) {
        if (direction
                * Integer.signum(RowOrder.compare(in.vector(i), row, best, row, type.collation()))
            > 0) {
          best = in.vector(i);
        }
      }
      if (best instanceof BytesVector strings) {
        in.workspace().chargeGrowing(strings.length(row));
      }
      out.append(best, row);
    }
    return out.build();
  }
}
