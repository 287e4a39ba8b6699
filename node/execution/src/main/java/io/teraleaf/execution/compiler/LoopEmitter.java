package io.teraleaf.execution.compiler;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.execution.function.Conditionals;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.InList;
import io.teraleaf.sql.expression.Expression.InSubquery;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.Parameter;
import io.teraleaf.sql.expression.Expression.ScalarSubquery;
import io.teraleaf.sql.expression.Expression.When;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.constant.ConstantDescs;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes one method of a {@link FusedLoop}: the loop, and the comparisons, logic and choices in it.
 * Each part leaves its result in locals, so the stack is empty at every jump.
 */
final class LoopEmitter {
  // The slots of the method's parameters.
  private static final int INPUTS = 1;
  private static final int INPUT_NULLS = 2;
  private static final int CONSTANTS = 3;
  private static final int OUTPUT = 4;
  private static final int OUTPUT_NULLS = 5;
  private static final int SIZE = 6;

  private record InputArrays(int valuesSlot, int nullsSlot) {}

  private final CodeBuilder code;
  private final boolean nullableInputs;
  private final Map<Integer, InputArrays> inputs = new HashMap<>();
  private final Map<Integer, Operand> constants = new HashMap<>();
  private final int rowSlot;
  private final int divisionsByZeroSlot;
  private final ArithmeticEmitter arithmetic;

  LoopEmitter(CodeBuilder code, boolean nullableInputs) {
    this.code = code;
    this.nullableInputs = nullableInputs;
    rowSlot = Operand.popInt(code.iconst_0());
    divisionsByZeroSlot = Operand.popInt(code.iconst_0());
    arithmetic = new ArithmeticEmitter(code, divisionsByZeroSlot);
  }

  void emitLoop(Expression shape) {
    shape.descendants().forEach(this::hoist);
    code.aload(OUTPUT);
    int outputSlot = popArray(shape.type());
    Label done = code.newLabel();
    Label nextRow = code.newBoundLabel();
    code.iload(rowSlot).iload(SIZE).if_icmpge(done);
    Operand result = emit(shape);
    code.aload(outputSlot).iload(rowSlot);
    result.load(code);
    code.arrayStore(result.kind());
    if (result.isNullable()) {
      code.aload(OUTPUT_NULLS).iload(rowSlot).iload(result.nullSlot()).bastore();
    }
    code.iinc(rowSlot, 1).goto_(nextRow);
    code.labelBinding(done).iload(divisionsByZeroSlot).ireturn();
  }

  /** Loads an input's arrays or a constant into locals, ahead of the loop. */
  private void hoist(Expression part) {
    if (part instanceof ColumnRef(int index, SqlType type) && !inputs.containsKey(index)) {
      code.aload(INPUTS).loadConstant(index).aaload();
      int valuesSlot = popArray(type);
      int nullsSlot = code.allocateLocal(TypeKind.REFERENCE);
      code.aload(INPUT_NULLS).loadConstant(index).aaload().astore(nullsSlot);
      inputs.put(index, new InputArrays(valuesSlot, nullsSlot));
    } else if (part instanceof Parameter(int index, SqlType type)) {
      code.aload(CONSTANTS).loadConstant(index).laload();
      if (type.isFloating()) {
        Steps.call(code, Double.class, "longBitsToDouble", "(J)D");
      }
      constants.put(index, Operand.pop(code, type, Operand.NEVER_NULL));
    }
  }

  private int popArray(SqlType type) {
    int slot = code.allocateLocal(TypeKind.REFERENCE);
    code.checkcast(
            (type.isFloating() ? ConstantDescs.CD_double : ConstantDescs.CD_long).arrayType())
        .astore(slot);
    return slot;
  }

  private Operand emit(Expression part) {
    return switch (part) {
      case ColumnRef input -> input(input);
      case Parameter constant -> requireNonNull(constants.get(constant.index()));
      case Literal literal -> literal(literal);
      case Comparison comparison ->
          compare(comparison.operator(), emit(comparison.left()), emit(comparison.right()));
      case And(List<Expression> terms) -> logic(terms, false);
      case Or(List<Expression> terms) -> logic(terms, true);
      case Not(Expression operand) -> not(emit(operand));
      case IsNull(Expression operand) -> {
        emit(operand).loadNull(code);
        yield popTruth(Operand.NEVER_NULL);
      }
      case Case choice -> choose(choice);
      case Call call when call.function().equals(Conditionals.COALESCE) -> coalesce(call);
      case Call call -> arithmetic.emit(call, call.arguments().stream().map(this::emit).toList());
      case Cast cast -> arithmetic.emit(cast, emit(cast.operand()));
      case ScalarSubquery _, Expression.OuterRef _, InList _, InSubquery _ ->
          throw new IllegalArgumentException("cannot compile " + part);
    };
  }

  private Operand input(ColumnRef input) {
    InputArrays arrays = requireNonNull(inputs.get(input.index()));
    int nullSlot =
        nullableInputs
            ? Operand.popInt(code.aload(arrays.nullsSlot).iload(rowSlot).baload())
            : Operand.NEVER_NULL;
    code.aload(arrays.valuesSlot).iload(rowSlot).arrayLoad(Operand.kindOf(input.type()));
    return Operand.pop(code, input.type(), nullSlot);
  }

  private Operand literal(Literal literal) {
    if (literal.value().isNull()) {
      Operand unknown = Operand.zero(code, literal.type(), true);
      code.iconst_1().istore(unknown.nullSlot());
      return unknown;
    }
    if (literal.value() instanceof Value.OfDouble(double value)) {
      code.loadConstant(value);
    } else {
      code.loadConstant(Fusion.bits(literal.value()));
    }
    return Operand.pop(code, literal.type(), Operand.NEVER_NULL);
  }

  private Operand compare(ComparisonOperator operator, Operand left, Operand right) {
    switch (operator) {
      case EQUAL, NULL_SAFE_EQUAL -> test("equal", left, right, false);
      case NOT_EQUAL -> test("equal", left, right, true);
      case LESS -> test("less", left, right, false);
      case GREATER_OR_EQUAL -> test("less", left, right, true);
      case GREATER -> test("less", right, left, false);
      case LESS_OR_EQUAL -> test("less", right, left, true);
    }
    if (!left.isNullable() && !right.isNullable()) {
      return popTruth(Operand.NEVER_NULL);
    }
    left.loadNull(code);
    right.loadNull(code);
    code.ior();
    if (operator != ComparisonOperator.NULL_SAFE_EQUAL) {
      return popTruth(Operand.popInt(code));
    }
    invert();
    code.iand();
    left.loadNull(code);
    right.loadNull(code);
    code.iand().ior();
    return popTruth(Operand.NEVER_NULL);
  }

  private void test(String step, Operand left, Operand right, boolean inverted) {
    left.load(code);
    right.load(code);
    Steps.call(code, Steps.class, step, left.kind() == TypeKind.DOUBLE ? "(DD)I" : "(JJ)I");
    if (inverted) {
      invert();
    }
  }

  private Operand not(Operand operand) {
    loadHasTruth(operand, false);
    return popTruth(operand.nullSlot());
  }

  /** AND, which a false term decides, or OR, which a true one does. */
  private Operand logic(List<Expression> terms, boolean decidingTruth) {
    int decided = Operand.popInt(code.iconst_0());
    int unknown = Operand.popInt(code.iconst_0());
    boolean nullable = false;
    Label end = code.newLabel();
    for (Expression term : terms) {
      // Computing a harmless term needlessly costs less than a branch that is hard to predict.
      if (!Traits.isHarmless(term)) {
        code.iload(decided).ifne(end);
      }
      Operand truth = emit(term);
      loadHasTruth(truth, decidingTruth);
      code.iload(decided).ior().istore(decided);
      if (truth.isNullable()) {
        nullable = true;
        code.iload(unknown).iload(truth.nullSlot()).ior().istore(unknown);
      }
    }
    code.labelBinding(end).iload(decided);
    invert();
    code.iload(unknown).iand().istore(unknown).iload(decided);
    if (!decidingTruth) {
      invert();
    }
    return popTruth(nullable ? unknown : Operand.NEVER_NULL);
  }

  private Operand choose(Case choice) {
    Operand result = Operand.zero(code, choice.type(), true);
    boolean nullable = false;
    Label end = code.newLabel();
    for (When when : choice.branches()) {
      Label next = code.newLabel();
      loadHasTruth(emit(when.condition()), true);
      code.ifeq(next);
      nullable |= emitInto(when.result(), result);
      code.goto_(end).labelBinding(next);
    }
    nullable |= emitInto(choice.otherwise(), result);
    code.labelBinding(end);
    return result.nullableIf(nullable);
  }

  private Operand coalesce(Call call) {
    Operand result = Operand.zero(code, call.type(), true);
    boolean nullable = true;
    Label end = code.newLabel();
    for (Expression argument : call.arguments()) {
      nullable &= emitInto(argument, result);
      code.iload(result.nullSlot()).ifeq(end);
    }
    code.labelBinding(end);
    return result.nullableIf(nullable);
  }

  /** Gives whether the part can be NULL. */
  private boolean emitInto(Expression part, Operand target) {
    Operand value = emit(part);
    value.copyTo(code, target);
    return value.isNullable();
  }

  /** Pushes whether a condition is known and has this truth. */
  private void loadHasTruth(Operand condition, boolean truth) {
    condition.load(code);
    Steps.call(code, Steps.class, "isTrue", "(J)I");
    if (!truth) {
      invert();
    }
    if (condition.isNullable()) {
      condition.loadNull(code);
      invert();
      code.iand();
    }
  }

  private void invert() {
    code.iconst_1().ixor();
  }

  private Operand popTruth(int nullSlot) {
    return Operand.pop(code.i2l(), SqlType.BOOLEAN, nullSlot);
  }
}
