package io.teraleaf.sql.plan;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/** One window function, whose arguments refer to the columns of its operator's input. */
public record WindowCall(String function, List<Expression> arguments, SqlType type) {
  public WindowCall mapArguments(UnaryOperator<Expression> mapper) {
    return new WindowCall(function, arguments.stream().map(mapper).toList(), type);
  }
}
