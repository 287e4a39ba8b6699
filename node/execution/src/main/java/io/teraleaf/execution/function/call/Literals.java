package io.teraleaf.execution.function.call;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Literal;
import java.util.Optional;
import java.util.OptionalLong;

/** The arguments whose values decide a function's type. */
public final class Literals {
  private Literals() {}

  public static Literal of(long value) {
    return new Literal(Value.of(value), SqlType.BIGINT);
  }

  public static Literal of(String text) {
    return new Literal(Value.of(text), SqlType.varchar(text.length()));
  }

  /** The value of an integer written out, with or without a minus. */
  public static OptionalLong integer(Expression argument) {
    if (argument instanceof Call call && call.function().equals("negate")) {
      return integer(call.arguments().getFirst()).stream().map(value -> -value).findAny();
    }
    return argument instanceof Literal(Value.OfLong(long value), SqlType type) && type.isInteger()
        ? OptionalLong.of(value)
        : OptionalLong.empty();
  }

  public static Optional<String> text(Expression argument) {
    return argument instanceof Literal(Value.OfBytes bytes, SqlType _)
        ? Optional.of(bytes.text())
        : Optional.empty();
  }
}
