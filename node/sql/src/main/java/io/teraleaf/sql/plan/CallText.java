package io.teraleaf.sql.plan;

import io.teraleaf.sql.expression.Expression;
import java.util.ArrayList;
import java.util.List;

/** Describes the calls of aggregates and windows, for {@link PlanText}. */
final class CallText {
  private CallText() {}

  static String of(AggregateCall call, ExpressionText text) {
    return (call.options().takesStates() ? "MERGE_" : "")
        + (call.options().givesStates() ? "PARTIAL_" : "")
        + call.kind()
        + (call.distinct() ? "(DISTINCT " : "(")
        + arguments(call.arguments(), call.options(), text)
        + ")";
  }

  static String of(WindowCall call, ExpressionText text) {
    boolean noArguments = call.function() instanceof WindowFunction && call.arguments().isEmpty();
    String head =
        call.function().name()
            + (noArguments
                ? "()"
                : "(" + arguments(call.ownArguments(), call.options(), text) + ")");
    Frame frame = call.frame();
    return frame.equals(Frame.WHOLE)
        ? head
        : "%s %s %s TO %s"
            .formatted(
                head,
                frame.range() ? "RANGE" : "ROWS",
                bound(frame.start(), call.startOperands(), text),
                bound(frame.end(), call.endOperands(), text));
  }

  private static String arguments(
      List<Expression> arguments, AggregateCall.Options options, ExpressionText text) {
    if (arguments.isEmpty()) {
      return "*";
    }
    int valueCount = arguments.size() - options.descending().size();
    List<String> values = new ArrayList<>(text.ofEach(arguments.subList(0, valueCount)));
    values.addAll(text.ofEach(options.settings()));
    List<String> keys = new ArrayList<>();
    for (boolean descending : options.descending()) {
      keys.add(text.of(arguments.get(valueCount + keys.size())) + (descending ? " DESC" : ""));
    }
    return ExpressionText.joined(values)
        + (keys.isEmpty() ? "" : " ORDER BY " + ExpressionText.joined(keys));
  }

  private static String bound(Frame.Bound bound, List<Expression> operands, ExpressionText text) {
    return (operands.isEmpty() ? "" : text.of(operands.getFirst()) + " ")
        + bound.name().replace('_', ' ');
  }
}
