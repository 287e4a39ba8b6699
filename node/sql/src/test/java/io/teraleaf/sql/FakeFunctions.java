package io.teraleaf.sql;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.FunctionCatalog;
import java.util.List;

/** Knows a few names, and gives each call the type of its first argument. */
public final class FakeFunctions implements FunctionCatalog {
  @Override
  public Expression resolve(String name, List<Expression> arguments) {
    return switch (name) {
      case "rand", "sleep" -> new Call(name, arguments, SqlType.DOUBLE, false);
      case "like", "regexp_like", "xor" -> new Call(name, arguments, SqlType.BOOLEAN, true);
      case "now", "current_timestamp" -> new Call(name, arguments, SqlType.datetime(0), true);
      default ->
          new Call(
              name,
              arguments,
              arguments.isEmpty() ? SqlType.BIGINT : arguments.getFirst().type(),
              true);
    };
  }
}
