package io.teraleaf.execution.compiler;

import io.teraleaf.core.convert.Decimals;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.execution.function.cast.Casts;
import io.teraleaf.execution.function.exact.Narrow;
import io.teraleaf.execution.function.number.Operator;
import io.teraleaf.execution.function.number.Operators;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Cast;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.util.List;

/** Writes arithmetic and numeric casts. Exact numbers of every type are computed in a long. */
final class ArithmeticEmitter {
  private final CodeBuilder code;
  private final int divisionsByZeroSlot;

  ArithmeticEmitter(CodeBuilder code, int divisionsByZeroSlot) {
    this.code = code;
    this.divisionsByZeroSlot = divisionsByZeroSlot;
  }

  static boolean supports(Call call) {
    return call.function().equals(Operators.NEGATE)
        || call.function().equals(Operators.ABS)
        || Operator.of(call).filter(operator -> operator.shifts(call).areNarrow()).isPresent();
  }

  static boolean supports(Cast cast) {
    SqlType from = cast.operand().type();
    SqlType to = cast.type();
    if (from.isExact() && to.isExact() && to.kind() != TypeKind.YEAR) {
      return Math.abs(from.scale() - to.scale()) <= SqlType.MAX_LONG_DIGITS;
    }
    return (from.isNumeric() && to.equals(SqlType.DOUBLE))
        || (from.isFloating() && to.equals(SqlType.BIGINT))
        || (from.kind() == TypeKind.DATE && CommonTypes.hasDateAndTime(to));
  }

  Operand emit(Call call, List<Operand> operands) {
    SqlType type = call.type();
    Operator operator = Operator.of(call).orElse(null);
    boolean divides = operator != null && operator.divides();
    Operand result =
        Operand.zero(code, type, divides || operands.stream().anyMatch(Operand::isNullable));
    Label end = skipIfNull(operands, result);
    if (divides) {
      skipIfZero(operands.getLast(), type, result, end);
    }
    if (operator == null) {
      changeSign(call, operands.getFirst());
    } else if (type.isFloating()) {
      floating(operator, operands);
    } else {
      exact(operator, call, operands);
    }
    result.store(code);
    code.labelBinding(end);
    return result;
  }

  Operand emit(Cast cast, Operand operand) {
    SqlType from = cast.operand().type();
    SqlType to = cast.type();
    Operand result = Operand.zero(code, to, operand.isNullable());
    Label end = skipIfNull(List.of(operand), result);
    operand.load(code);
    if (from.isTemporal()) {
      code.loadConstant(Temporals.MICROS_PER_DAY).lmul();
    } else if (from.isExact() && to.isExact()) {
      rescale(from, to);
    } else if (from.isExact()) {
      Steps.call(code.loadConstant(from.scale()), Decimals.class, "toDouble", "(JI)D");
    } else if (to.isExact()) {
      Steps.call(code, Math.class, "rint", "(D)D");
      code.d2l();
    }
    result.store(code);
    code.labelBinding(end);
    return result;
  }

  /** The slot of a NULL may hold anything, so nothing that can overflow may look at it. */
  private Label skipIfNull(List<Operand> operands, Operand result) {
    Label end = code.newLabel();
    if (operands.stream().anyMatch(Operand::isNullable)) {
      code.iconst_0();
      for (Operand operand : operands) {
        operand.loadNull(code);
        code.ior();
      }
      code.dup().istore(result.nullSlot()).ifne(end);
    }
    return end;
  }

  private void skipIfZero(Operand divisor, SqlType type, Operand result, Label end) {
    Label divide = code.newLabel();
    divisor.load(code);
    if (type.isFloating()) {
      code.dconst_0().dcmpl();
    } else {
      code.lconst_0().lcmp();
    }
    code.ifne(divide).iinc(divisionsByZeroSlot, 1).iconst_1().istore(result.nullSlot()).goto_(end);
    code.labelBinding(divide);
  }

  private void changeSign(Call call, Operand operand) {
    boolean negate = call.function().equals(Operators.NEGATE);
    operand.load(code);
    if (!call.type().isFloating()) {
      Steps.call(code, Math.class, negate ? "negateExact" : "absExact", "(J)J");
    } else if (negate) {
      code.dneg();
    } else {
      Steps.call(code, Math.class, "abs", "(D)D");
    }
  }

  private void floating(Operator operator, List<Operand> operands) {
    operands.forEach(operand -> operand.load(code));
    switch (operator) {
      case ADD -> code.dadd();
      case SUBTRACT -> code.dsub();
      case MULTIPLY -> code.dmul();
      case DIVIDE -> code.ddiv();
      case REMAINDER -> code.drem();
      case INTEGER_DIVIDE -> throw new IllegalArgumentException("DIV is exact");
    }
    Steps.call(code, Steps.class, "requireFinite", "(D)D");
  }

  private void exact(Operator operator, Call call, List<Operand> operands) {
    Operator.Shifts shifts = operator.shifts(call);
    operands.getFirst().load(code);
    shift(shifts.left());
    operands.getLast().load(code);
    shift(shifts.right());
    switch (operator) {
      case ADD -> Steps.call(code, Math.class, "addExact", "(JJ)J");
      case SUBTRACT -> Steps.call(code, Math.class, "subtractExact", "(JJ)J");
      case MULTIPLY -> Steps.call(code, Math.class, "multiplyExact", "(JJ)J");
      case DIVIDE -> Steps.call(code, Narrow.class, "divideRounded", "(JJ)J");
      case INTEGER_DIVIDE -> Steps.call(code, Math.class, "divideExact", "(JJ)J");
      case REMAINDER -> code.lrem();
    }
    shift(-shifts.result());
    if (call.type().unsigned()) {
      requireBetween(0, Long.MAX_VALUE);
    }
  }

  private void rescale(SqlType from, SqlType to) {
    shift(to.scale() - from.scale());
    if (to.isInteger() && to.unsigned()) {
      requireBetween(0, Long.MAX_VALUE);
    } else if (!to.isInteger() && to.layout() == Layout.LONG && !Casts.isHarmless(from, to)) {
      long greatest = Decimals.powerOfTen(to.precision()) - 1;
      requireBetween(-greatest, greatest);
    }
  }

  /** Multiplies the long on the stack by a power of ten, rounding half up if that is negative. */
  private void shift(int digits) {
    if (digits > 0) {
      Steps.call(
          code.loadConstant(Decimals.powerOfTen(digits)), Math.class, "multiplyExact", "(JJ)J");
    } else if (digits < 0) {
      Steps.call(
          code.loadConstant(Decimals.powerOfTen(-digits)), Narrow.class, "divideRounded", "(JJ)J");
    }
  }

  private void requireBetween(long least, long greatest) {
    Steps.call(
        code.loadConstant(least).loadConstant(greatest), Narrow.class, "requireBetween", "(JJJ)J");
  }
}
