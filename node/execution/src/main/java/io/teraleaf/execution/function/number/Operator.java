package io.teraleaf.execution.function.number;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.execution.function.call.Accepts;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import java.util.List;
import java.util.Optional;

/** The arithmetic operators, with MySQL's rules for the types of their results. */
public enum Operator {
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*"),
  DIVIDE("/"),
  INTEGER_DIVIDE("div"),
  REMAINDER("%");

  /** The digits that division adds to the scale of the dividend. */
  private static final int DIVISION_SCALE = 4;

  /** The powers of ten by which exact operands are multiplied, and their result is divided. */
  public record Shifts(int left, int right, int result) {
    /** Whether each power fits a long. */
    public boolean areNarrow() {
      return Math.max(left, Math.max(right, result)) <= SqlType.MAX_LONG_DIGITS;
    }
  }

  private final String symbol;

  Operator(String symbol) {
    this.symbol = symbol;
  }

  public static Optional<Operator> of(Call call) {
    for (Operator operator : values()) {
      if (operator.symbol.equals(call.function())) {
        return Optional.of(operator);
      }
    }
    return Optional.empty();
  }

  String symbol() {
    return symbol;
  }

  public boolean divides() {
    return this == DIVIDE || this == INTEGER_DIVIDE || this == REMAINDER;
  }

  public Shifts shifts(Call call) {
    int left = call.arguments().getFirst().type().scale();
    int right = call.arguments().getLast().type().scale();
    int result = call.type().scale();
    return switch (this) {
      case MULTIPLY -> new Shifts(0, 0, left + right - result);
      case DIVIDE -> new Shifts(result - left + right, 0, 0);
      default -> new Shifts(Math.max(0, right - left), Math.max(0, left - right), 0);
    };
  }

  /** Makes both numbers floating or both exact. DIV always works on exact ones. */
  List<Expression> align(List<Expression> operands) {
    if (operands.stream().allMatch(operand -> operand.type().isExact())) {
      return operands;
    }
    if (this == INTEGER_DIVIDE) {
      SqlType widest = SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, SqlType.MAX_DECIMAL_SCALE);
      return operands.stream()
          .map(operand -> operand.type().isExact() ? operand : Coercions.cast(operand, widest))
          .toList();
    }
    return operands.stream().map(Accepts.DOUBLE::convert).toList();
  }

  SqlType resultType(List<Expression> operands) {
    SqlType left = operands.getFirst().type();
    SqlType right = operands.getLast().type();
    if (left.isFloating()) {
      return SqlType.DOUBLE;
    }
    if (this == INTEGER_DIVIDE || (this != DIVIDE && left.isInteger() && right.isInteger())) {
      return SqlType.integer(
          TypeKind.BIGINT, isUnsigned(left) || (isUnsigned(right) && this != REMAINDER));
    }
    int leftDigits = CommonTypes.integerDigits(operands.getFirst());
    int rightDigits = CommonTypes.integerDigits(operands.getLast());
    int scale = Math.max(left.scale(), right.scale());
    return switch (this) {
      case MULTIPLY -> decimal(leftDigits + rightDigits, left.scale() + right.scale());
      case DIVIDE -> decimal(leftDigits + right.scale(), left.scale() + DIVISION_SCALE);
      case REMAINDER -> decimal(Math.max(leftDigits, rightDigits), scale);
      default -> decimal(Math.max(leftDigits, rightDigits) + 1, scale);
    };
  }

  private static boolean isUnsigned(SqlType type) {
    return type.isInteger() && type.unsigned();
  }

  /** A DECIMAL with these digits before and after the point, as far as the limits allow. */
  static SqlType decimal(int integerDigits, int scale) {
    int kept = Math.min(scale, SqlType.MAX_DECIMAL_SCALE);
    return SqlType.decimal(
        Math.clamp((long) integerDigits + kept, 1, SqlType.MAX_DECIMAL_DIGITS), kept);
  }
}
