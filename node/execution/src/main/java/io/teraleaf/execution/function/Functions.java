package io.teraleaf.execution.function;

import io.teraleaf.execution.function.call.Definition;
import io.teraleaf.execution.function.call.FunctionTable;
import io.teraleaf.execution.function.number.MathFunctions;
import io.teraleaf.execution.function.number.Operators;
import io.teraleaf.execution.function.number.Rounding;
import io.teraleaf.execution.function.text.BuildingFunctions;
import io.teraleaf.execution.function.text.EncodingFunctions;
import io.teraleaf.execution.function.text.SearchingFunctions;
import io.teraleaf.execution.function.text.SlicingFunctions;
import io.teraleaf.execution.function.time.CalendarFunctions;
import io.teraleaf.execution.function.time.ClockFunctions;
import io.teraleaf.execution.function.time.DateArithmetic;
import io.teraleaf.execution.function.time.DateFormatting;
import io.teraleaf.execution.function.time.DateParsing;
import io.teraleaf.execution.function.time.TimeArithmetic;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.FunctionCatalog;
import java.util.List;
import java.util.Set;

/** Every scalar function and operator. */
public final class Functions implements FunctionCatalog {
  private static final FunctionTable TABLE = new FunctionTable();

  static {
    Operators.declare(TABLE);
    Rounding.declare(TABLE);
    MathFunctions.declare(TABLE);
    Conditionals.declare(TABLE);
    SessionFunctions.declare(TABLE);
    BuildingFunctions.declare(TABLE);
    SlicingFunctions.declare(TABLE);
    SearchingFunctions.declare(TABLE);
    EncodingFunctions.declare(TABLE);
    ClockFunctions.declare(TABLE);
    CalendarFunctions.declare(TABLE);
    DateArithmetic.declare(TABLE);
    TimeArithmetic.declare(TABLE);
    DateFormatting.declare(TABLE);
    DateParsing.declare(TABLE);
  }

  /** The definition behind a resolved call. */
  public static Definition definition(String name) {
    return TABLE.find(name);
  }

  static Set<String> names() {
    return TABLE.names();
  }

  @Override
  public Expression resolve(String name, List<Expression> arguments) {
    MissingFunctions.refuse(name);
    return TABLE.resolve(name, arguments);
  }
}
