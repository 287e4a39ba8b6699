package io.teraleaf.execution.aggregate;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.AggregateCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * What the columns after a batch's keys are for. Calls that are not listed get nothing.
 *
 * @param partials whether they hold states to merge, and not arguments
 */
record RowShape(List<Source> sources, boolean partials) {
  record Source(int call, List<Integer> columns) {}

  static RowShape ofPartials(GroupSchema schema) {
    List<Source> sources = new ArrayList<>();
    for (int call = 0; call < schema.calls().size(); call++) {
      sources.add(new Source(call, List.of(schema.keyCount() + call)));
    }
    return new RowShape(sources, true);
  }

  /** For the chosen calls, whose arguments are added to {@code columns} unless they are there. */
  static RowShape ofArguments(
      List<AggregateCall> calls, IntPredicate chosen, List<Expression> columns) {
    List<Source> sources = new ArrayList<>();
    for (int call = 0; call < calls.size(); call++) {
      if (chosen.test(call)) {
        sources.add(new Source(call, place(calls.get(call).arguments(), columns)));
      }
    }
    return new RowShape(sources, false);
  }

  /** The positions of some expressions among {@code columns}, to which missing ones are added. */
  static List<Integer> place(List<Expression> expressions, List<Expression> columns) {
    List<Integer> places = new ArrayList<>();
    for (Expression expression : expressions) {
      int known = expression.isDeterministic() ? columns.indexOf(expression) : -1;
      places.add(known < 0 ? columns.size() : known);
      if (known < 0) {
        columns.add(expression);
      }
    }
    return places;
  }
}
