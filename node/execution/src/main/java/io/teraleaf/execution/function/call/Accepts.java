package io.teraleaf.execution.function.call;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Literal;

/** What a function wants of an argument, and the conversion that provides it. */
public enum Accepts {
  ANY,
  /** An exact number as it is, and anything else as MySQL's arithmetic would take it. */
  NUMBER,
  DOUBLE,
  /** A BIGINT; what is beyond its range becomes the nearest end. */
  INTEGER,
  /** An integer of either sign, for its low 64 bits. */
  BITS,
  STRING,
  DATE,
  /** A DATETIME, with the digits of fractional seconds that the argument can have. */
  DATETIME,
  /** A TIME, likewise. */
  TIME;

  public Expression convert(Expression argument) {
    SqlType type = argument.type();
    return switch (this) {
      case ANY -> argument;
      case NUMBER -> Coercions.cast(argument, CommonTypes.numeric(type));
      case DOUBLE -> Coercions.widen(argument, SqlType.DOUBLE);
      case INTEGER -> integer(argument);
      case BITS -> type.isInteger() ? argument : Coercions.cast(argument, SqlType.BIGINT_UNSIGNED);
      case STRING -> Coercions.text(argument);
      case DATE -> Coercions.cast(argument, SqlType.DATE);
      case DATETIME -> Coercions.widen(argument, SqlType.datetime(secondsScale(argument)));
      case TIME -> Coercions.widen(argument, SqlType.time(secondsScale(argument)));
    };
  }

  private static Expression integer(Expression argument) {
    SqlType type = argument.type();
    // A cast from an unsigned integer wraps around; one from a DECIMAL does not.
    Expression signed =
        type.equals(SqlType.BIGINT_UNSIGNED)
            ? Coercions.cast(argument, SqlType.decimal(type.precision(), 0))
            : argument;
    return Coercions.widen(signed, SqlType.BIGINT);
  }

  /** The digits of fractional seconds in an argument that is read as a time. */
  public static int secondsScale(Expression argument) {
    SqlType type = argument.type();
    if (argument instanceof Literal(Value.OfBytes bytes, SqlType _)) {
      String text = bytes.text().strip();
      int point = text.lastIndexOf('.');
      boolean fraction = point >= 0 && point == text.indexOf('.');
      return fraction ? Math.min(text.length() - point - 1, SqlType.MAX_TIME_SCALE) : 0;
    }
    return type.isString() || type.isFloating()
        ? SqlType.MAX_TIME_SCALE
        : Math.min(type.scale(), SqlType.MAX_TIME_SCALE);
  }
}
