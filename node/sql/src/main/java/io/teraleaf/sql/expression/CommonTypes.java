package io.teraleaf.sql.expression;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Display;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Predicate;

/** Finds the one type that stands for several. */
public final class CommonTypes {
  /** The digits on either side of the point with which a string is compared to an exact column. */
  private static final int TEXT_INTEGER_DIGITS = 20;

  private static final int TEXT_SCALE = 18;

  /** A FLOAT holds every integer of this many digits. */
  private static final int FLOAT_DIGITS = 7;

  private static final int MAX_BYTES_PER_CHARACTER = 4;

  /** Types of one family are compared by one rule. */
  enum Family {
    EXACT,
    FLOATING,
    STRING,
    JSON,
    TIME,
    DATE
  }

  private CommonTypes() {}

  /** The most characters in the text of a value. */
  public static long textLength(SqlType type) {
    if (!type.display().isPlain()) {
      // A sign, a point and a zero before it may come on top of the digits.
      return Math.max(type.display().width() + 3, textLength(type.withDisplay(Display.PLAIN)));
    }
    int fraction = type.scale() == 0 ? 0 : type.scale() + 1;
    return switch (type.kind()) {
      case NULL -> 0;
      case CHAR, VARCHAR, TEXT, ENUM, SET, JSON -> type.length();
      case BIT -> Math.ceilDiv(type.length(), Byte.SIZE);
      case FLOAT, DOUBLE -> 34;
      case DATE -> 10;
      case TIME -> 10 + fraction;
      case DATETIME, TIMESTAMP -> 19 + fraction;
      default -> 1 + Math.max(1, type.precision() - type.scale()) + fraction;
    };
  }

  /** The most characters, or under the binary collation bytes, in the text of a value. */
  public static long textLength(SqlType type, Collation collation) {
    boolean expands =
        collation == Collation.BINARY && type.isString() && type.collation() != Collation.BINARY;
    return textLength(type) * (expands ? MAX_BYTES_PER_CHARACTER : 1);
  }

  /** VARCHAR, or a TEXT if the length is too great for that. */
  public static SqlType string(long length, Collation collation) {
    return length <= SqlType.MAX_VARCHAR_LENGTH
        ? SqlType.string(TypeKind.VARCHAR, length, collation)
        : SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, collation);
  }

  /** The type that a value takes in arithmetic: a string is a DOUBLE, and a date its digits. */
  public static SqlType numeric(SqlType type) {
    if (type.isNumeric()) {
      return type.display().fixesDecimals() ? SqlType.DOUBLE : type;
    }
    if (!type.isTemporal()) {
      return SqlType.DOUBLE;
    }
    int digits = type.kind() == TypeKind.TIME ? 7 : 14;
    return type.scale() == 0
        ? SqlType.BIGINT
        : SqlType.decimal(digits + type.scale(), type.scale());
  }

  /** The most digits before the point in an exact operand. */
  public static int integerDigits(Expression operand) {
    SqlType type = operand.type();
    if (type.isInteger() && operand instanceof Literal(Value.OfLong(long value), SqlType _)) {
      return BigDecimal.valueOf(value).precision();
    }
    return type.precision() - type.scale();
  }

  public static boolean hasDateAndTime(SqlType type) {
    return type.kind() == TypeKind.DATETIME || type.kind() == TypeKind.TIMESTAMP;
  }

  static Family family(SqlType type) {
    return switch (type.kind()) {
      case FLOAT, DOUBLE -> Family.FLOATING;
      case CHAR, VARCHAR, TEXT, ENUM, SET -> Family.STRING;
      case JSON -> Family.JSON;
      case TIME -> Family.TIME;
      case DATE, DATETIME, TIMESTAMP -> Family.DATE;
      default -> Family.EXACT;
    };
  }

  static SqlType forComparison(List<Expression> operands) {
    List<Expression> typed = withoutNulls(operands);
    if (typed.isEmpty()) {
      return SqlType.NULL;
    }
    if (!all(typed, type -> !type.isJson())) {
      return JsonCoercions.KEY_TYPE;
    }
    if (all(typed, SqlType::isString)) {
      return strings(typed);
    }
    if (all(typed, SqlType::isExact)) {
      return exact(typed);
    }
    if (all(typed, SqlType::isTemporal)) {
      return temporal(typed);
    }
    if (all(typed, type -> type.isString() || type.kind() == TypeKind.TIME)) {
      return SqlType.time(SqlType.MAX_TIME_SCALE);
    }
    if (all(typed, type -> type.isString() || type.isTemporal())) {
      return SqlType.datetime(SqlType.MAX_TIME_SCALE);
    }
    // A DOUBLE could not tell the neighbours among long numbers apart.
    List<Expression> numbers =
        typed.stream()
            .filter(operand -> !operand.type().isString() || !operand.isStatementConstant())
            .toList();
    if (all(numbers, SqlType::isExact)
        && !numbers.stream().allMatch(Expression::isStatementConstant)) {
      SqlType exact = exact(numbers);
      int scale = Math.max(exact.scale(), TEXT_SCALE);
      return SqlType.decimal(
          Math.max(exact.precision() - exact.scale() + 1, TEXT_INTEGER_DIGITS) + scale, scale);
    }
    return SqlType.DOUBLE;
  }

  static SqlType forResult(List<Expression> results) {
    List<Expression> typed = withoutNulls(results);
    if (typed.isEmpty()) {
      return SqlType.NULL;
    }
    SqlType first = typed.getFirst().type();
    if ((first.isJson() || !first.isString()) && all(typed, first::equals)) {
      return first.isFloating() ? first : first.withDisplay(Display.PLAIN);
    }
    if (all(typed, SqlType::isExact)) {
      SqlType exact = exact(typed);
      return exact.precision() > SqlType.MAX_DECIMAL_DIGITS
          ? SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, exact.scale())
          : exact;
    }
    if (all(typed, SqlType::isNumeric)) {
      return typed.stream().allMatch(CommonTypes::fitsFloat) ? SqlType.FLOAT : SqlType.DOUBLE;
    }
    return all(typed, SqlType::isTemporal) ? temporal(typed) : strings(typed);
  }

  private static boolean fitsFloat(Expression number) {
    return switch (number.type().kind()) {
      case FLOAT -> !number.type().display().fixesDecimals();
      case TINYINT, SMALLINT, MEDIUMINT, YEAR -> true;
      case INT, BIGINT -> integerDigits(number) <= FLOAT_DIGITS;
      default -> false;
    };
  }

  private static SqlType exact(List<Expression> operands) {
    int scale = maxScale(operands);
    if (all(operands, type -> type.isInteger() && type.layout() == Layout.LONG)) {
      return SqlType.BIGINT;
    }
    if (all(operands, type -> type.isInteger() && type.unsigned())) {
      return SqlType.BIGINT_UNSIGNED;
    }
    int digits = operands.stream().mapToInt(CommonTypes::integerDigits).max().orElseThrow();
    return SqlType.decimal(Math.max(1, digits + scale), scale);
  }

  private static SqlType temporal(List<Expression> operands) {
    if (all(operands, type -> type.kind() == TypeKind.DATE)) {
      return SqlType.DATE;
    }
    int scale = maxScale(operands);
    return all(operands, type -> type.kind() == TypeKind.TIME)
        ? SqlType.time(scale)
        : SqlType.datetime(scale);
  }

  private static SqlType strings(List<Expression> operands) {
    Collation collation = Collations.common(operands);
    return string(
        operands.stream()
            .mapToLong(operand -> textLength(operand.type(), collation))
            .max()
            .orElseThrow(),
        collation);
  }

  private static int maxScale(List<Expression> operands) {
    return operands.stream().mapToInt(operand -> operand.type().scale()).max().orElseThrow();
  }

  private static List<Expression> withoutNulls(List<Expression> operands) {
    return operands.stream().filter(operand -> operand.type().kind() != TypeKind.NULL).toList();
  }

  private static boolean all(List<Expression> operands, Predicate<SqlType> test) {
    return operands.stream().map(Expression::type).allMatch(test);
  }
}
