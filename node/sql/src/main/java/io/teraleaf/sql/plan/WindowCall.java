package io.teraleaf.sql.plan;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One function over a window.
 *
 * @param arguments the function's own, and then the operands of the frame's start and of its end.
 *     They refer to the columns of the operator's input
 * @param options those of an aggregate
 */
public record WindowCall(
    WindowCall.Function function,
    List<Expression> arguments,
    Frame frame,
    AggregateCall.Options options,
    SqlType type) {
  /** What is computed for each row. */
  public sealed interface Function permits WindowFunction, AggregateCall.Kind {
    String name();
  }

  public static WindowCall rowNumber() {
    return new WindowCall(
        WindowFunction.ROW_NUMBER,
        List.of(),
        Frame.WHOLE,
        AggregateCall.Options.NONE,
        SqlType.BIGINT);
  }

  public WindowCall withArguments(List<Expression> others) {
    return new WindowCall(function, others, frame, options, type);
  }

  public WindowCall mapArguments(UnaryOperator<Expression> mapper) {
    return withArguments(arguments.stream().map(mapper).toList());
  }

  public List<Expression> ownArguments() {
    return arguments.subList(0, startOfFrame());
  }

  public List<Expression> startOperands() {
    return arguments.subList(startOfFrame(), startOfFrame() + frame.operandCount(frame.start()));
  }

  public List<Expression> endOperands() {
    return arguments.subList(arguments.size() - frame.operandCount(frame.end()), arguments.size());
  }

  private int startOfFrame() {
    return arguments.size() - frame.operandCount(frame.start()) - frame.operandCount(frame.end());
  }
}
