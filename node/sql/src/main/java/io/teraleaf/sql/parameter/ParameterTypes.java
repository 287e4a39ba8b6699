package io.teraleaf.sql.parameter;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.text.Literals;
import java.math.BigInteger;

/** Gives a value a type that many others share, so that they can share a plan. */
public final class ParameterTypes {
  private static final int INTEGER_DIGITS = 10;
  private static final SqlType SHORT_TEXT = SqlType.varchar(255);
  private static final SqlType TEXT = SqlType.varchar(SqlType.MAX_VARCHAR_LENGTH);
  private static final SqlType LONG_TEXT =
      SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, Collation.DEFAULT);

  private ParameterTypes() {}

  public static Literal shared(Literal literal, ParameterUse use) {
    if (literal.value().isNull() && use != ParameterUse.STORED) {
      return Literals.NULL;
    }
    if (literal.type().isInteger()
        && literal.value() instanceof Value.OfWide(BigInteger value)
        && value.bitLength() < Long.SIZE) {
      return shared(Literals.of(value.longValue()), use);
    }
    return new Literal(literal.value(), sharedType(literal, use));
  }

  /** Not the widest type: a column compared with that would have to leave its 64 bits. */
  private static SqlType sharedType(Literal literal, ParameterUse use) {
    SqlType type = literal.type();
    if (type.isString()) {
      SqlType text =
          use != ParameterUse.STORED && literal.value() instanceof Value.OfBytes(byte[] bytes)
              ? textOfLength(bytes.length)
              : LONG_TEXT;
      return type.collation() == text.collation() ? text : text.withCollation(type.collation());
    }
    if (type.isInteger() && type.layout() == Layout.LONG) {
      boolean narrow =
          use == ParameterUse.TESTED
              && literal.value() instanceof Value.OfLong(long value)
              && value == (int) value;
      return narrow ? SqlType.INT : SqlType.BIGINT;
    }
    if (type.kind() == TypeKind.DECIMAL) {
      int digits =
          use == ParameterUse.STORED
              ? SqlType.MAX_LONG_DIGITS
              : Math.min(INTEGER_DIGITS + type.scale(), SqlType.MAX_LONG_DIGITS);
      return SqlType.decimal(Math.max(type.precision(), digits), type.scale());
    }
    return type;
  }

  private static SqlType textOfLength(int bytes) {
    if (bytes <= SHORT_TEXT.length()) {
      return SHORT_TEXT;
    }
    return bytes <= TEXT.length() ? TEXT : LONG_TEXT;
  }
}
