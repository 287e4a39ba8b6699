package io.teraleaf.execution.function.call;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Display;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One function: its names, its arguments, its result and its code. Declared by a chain that starts
 * at {@link FunctionTable#define} and ends with {@link #as} or {@link #rewrites}.
 */
public final class Definition {
  /** Computes a function for one batch. It keeps no state, and serves all threads. */
  public interface Kernel {
    ColumnVector apply(Arguments in);
  }

  /**
   * A function's entry in the reference.
   *
   * @param arguments what stands between its parentheses
   */
  public record About(String topic, List<String> names, String arguments, String summary) {}

  private final String name;
  private final String topic;
  private final List<String> spellings;
  private @Nullable About about;
  private final List<Accepts> parameters = new ArrayList<>();
  private int required;
  private boolean lastRepeats;
  private boolean propagatesNull = true;
  private boolean deterministic = true;
  private boolean needsCalendar;
  private UnaryOperator<List<Expression>> alignment = UnaryOperator.identity();
  private Function<List<Expression>, SqlType> typing = arguments -> arguments.getFirst().type();
  private @Nullable Function<List<Expression>, Expression> rewrite;
  private @Nullable Kernel kernel;

  Definition(String topic, List<String> spellings) {
    this.topic = topic;
    this.spellings = spellings;
    name = spellings.getFirst();
  }

  /** Describes it for the reference, as every function that users can name must be. */
  public Definition about(String arguments, String summary) {
    about = new About(topic, spellings, arguments, summary);
    return this;
  }

  public @Nullable About about() {
    return about;
  }

  public String name() {
    return name;
  }

  public Definition takes(Accepts... arguments) {
    required = arguments.length;
    return optional(arguments);
  }

  public Definition optional(Accepts... arguments) {
    parameters.addAll(List.of(arguments));
    return this;
  }

  /** The last argument may be given any number of times. */
  public Definition andMore() {
    lastRepeats = true;
    return this;
  }

  /** The code decides what a NULL argument means; by default it makes the result NULL. */
  public Definition seesNulls() {
    propagatesNull = false;
    return this;
  }

  public String topic() {
    return topic;
  }

  /** A date with a zero month or day counts as NULL. */
  public void needsCalendar() {
    needsCalendar = true;
  }

  public Definition nondeterministic() {
    deterministic = false;
    return this;
  }

  /** Converts the arguments further, in view of one another. */
  public Definition aligns(UnaryOperator<List<Expression>> conversion) {
    alignment = conversion;
    return this;
  }

  public Definition returns(SqlType type) {
    return returns(_ -> type);
  }

  /** Types the result from the converted arguments; by default it has the type of the first. */
  public Definition returns(Function<List<Expression>, SqlType> rule) {
    typing = rule;
    return this;
  }

  public void as(Kernel code) {
    kernel = code;
  }

  /** The function is a way to write another expression. */
  public void rewrites(Function<List<Expression>, Expression> rule) {
    rewrite = rule;
  }

  /** Types a call that was written as {@code spelling}. */
  public Expression resolve(String spelling, List<Expression> arguments) {
    if (arguments.size() < required || (!lastRepeats && arguments.size() > parameters.size())) {
      throw new SqlException(
          ErrorCode.WRONG_ARGUMENT_COUNT,
          "Incorrect parameter count in the call to native function '" + spelling + "'");
    }
    List<Expression> converted =
        alignment.apply(
            IntStream.range(0, arguments.size())
                .mapToObj(i ->
                    parameters.get(Math.min(i, parameters.size() - 1)).convert(arguments.get(i)))
                .toList());
    return rewrite != null
        ? rewrite.apply(converted)
        : new Call(
            name, converted, typing.apply(converted).withDisplay(Display.PLAIN), deterministic);
  }

  public ColumnVector evaluate(Call call, ColumnVector[] arguments, int size, Workspace workspace) {
    return requireNonNull(kernel, name)
        .apply(
            new Arguments(
                call,
                needsCalendar ? ZeroDates.asNulls(call, arguments, size) : arguments,
                size,
                propagatesNull,
                workspace));
  }
}
