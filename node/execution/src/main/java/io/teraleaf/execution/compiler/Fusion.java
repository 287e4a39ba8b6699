package io.teraleaf.execution.compiler;

import io.teraleaf.core.type.Value;
import io.teraleaf.execution.function.Conditionals;
import io.teraleaf.execution.interpreter.Traits;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.And;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Case;
import io.teraleaf.sql.expression.Expression.Cast;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.expression.Expression.IsNull;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.expression.Expression.Not;
import io.teraleaf.sql.expression.Expression.Or;
import io.teraleaf.sql.expression.Expression.Parameter;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The top of an expression, as far down as one loop can compute it.
 *
 * @param shape that part, in which a {@code ColumnRef} is one of the inputs and a {@code Parameter}
 *     one of the constants; statements that differ only in those have the same shape
 * @param inputs the columns, and the parts below that the interpreter computes
 */
record Fusion(Expression shape, List<Expression> inputs, List<Expression> constants) {
  /** Keeps a loop well within the size of method that the JIT compiles. */
  static final int MAX_NODES = 96;

  /** A single operation is already one tight loop in the interpreter. */
  private static final int MIN_OPERATIONS = 2;

  /** Null if the top of the expression cannot be compiled, or would gain nothing. */
  static @Nullable Fusion of(Expression expression) {
    if (!isSupported(expression)) {
      return null;
    }
    Splitter splitter = new Splitter();
    Expression shape = splitter.split(expression, false);
    return splitter.refused || splitter.operations < MIN_OPERATIONS
        ? null
        : new Fusion(shape, List.copyOf(splitter.inputs), List.copyOf(splitter.constants));
  }

  /** What the loop computes, for the interpreter to run over the same inputs. */
  Expression overInputs() {
    return withConstants(shape);
  }

  private Expression withConstants(Expression part) {
    return part instanceof Parameter slot
        ? constants.get(slot.index())
        : part.mapChildren(this::withConstants);
  }

  private static boolean isSupported(Expression expression) {
    boolean operation =
        switch (expression) {
          case Comparison _, And _, Or _, Not _, IsNull _, Case _ -> true;
          case Cast cast -> ArithmeticEmitter.supports(cast);
          case Call call ->
              call.function().equals(Conditionals.COALESCE) || ArithmeticEmitter.supports(call);
          default -> false;
        };
    return operation && expression.children().stream().noneMatch(child -> child.type().isString());
  }

  private static final class Splitter {
    private final List<Expression> inputs = new ArrayList<>();
    private final List<Expression> constants = new ArrayList<>();
    private int nodes;
    private int operations;
    private boolean refused;

    /** {@code conditional} says that some rows may not reach this part. */
    Expression split(Expression part, boolean conditional) {
      refused |= ++nodes > MAX_NODES;
      if (refused || (part instanceof Literal literal && isNarrow(literal.value()))) {
        return part;
      }
      if (Traits.isConstant(part)) {
        constants.add(part);
        return new Parameter(constants.size() - 1, part.type());
      }
      if (!isSupported(part)) {
        // An input is computed for all rows, so it must not fail or warn for one that skips it.
        refused |= conditional && !Traits.isHarmless(part);
        int index = part instanceof ColumnRef ? inputs.indexOf(part) : -1;
        if (index < 0) {
          index = inputs.size();
          inputs.add(part);
        }
        return new ColumnRef(index, part.type());
      }
      operations++;
      boolean chooses =
          part instanceof And
              || part instanceof Or
              || part instanceof Case
              || (part instanceof Call call && call.function().equals(Conditionals.COALESCE));
      int nodesBeforeChildren = nodes;
      return part.mapChildren(
          child -> split(child, conditional || (chooses && nodes > nodesBeforeChildren)));
    }
  }

  /** Whether a loop, which holds every exact number in a long, can hold this value. */
  static boolean isNarrow(Value value) {
    return !(value instanceof Value.OfWide(BigInteger wide)) || wide.bitLength() < Long.SIZE;
  }

  /** A narrow value that is not NULL, as the 64 bits in which a loop is given it. */
  static long bits(Value value) {
    return switch (value) {
      case Value.OfLong(long number) -> number;
      case Value.OfWide(BigInteger number) -> number.longValueExact();
      case Value.OfDouble(double number) -> Double.doubleToRawLongBits(number);
      default -> throw new IllegalArgumentException(value + " is not a number");
    };
  }
}
