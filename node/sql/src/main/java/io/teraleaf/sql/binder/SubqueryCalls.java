package io.teraleaf.sql.binder;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;

/**
 * While a statement is bound, a subquery that needs an Apply is a call whose arguments are the
 * outer values that it reads and then the terms of its test. It so moves through grouping and
 * aliases like any function, until {@link Applies} replaces it.
 */
final class SubqueryCalls {
  private static final String FUNCTION = "$subquery";
  private static final int LEADING_LITERALS = 2;

  /**
   * What a call stands for.
   *
   * @param candidates the correlation by which the test reads the subquery's own columns
   */
  record Body(
      Plan plan,
      int correlation,
      int outerValues,
      io.teraleaf.sql.plan.JoinKind kind,
      int candidates) {}

  /** A call without the choice of a column: equal runs give equal rows. */
  record Run(int body, List<Expression> values, List<Expression> test) {}

  private final List<Body> bodies = new ArrayList<>();

  static boolean isCall(Expression expression) {
    return expression instanceof Call call && call.function().equals(FUNCTION);
  }

  static boolean occurIn(Expression expression) {
    if (isCall(expression)) {
      return true;
    }
    for (Expression child : expression.children()) {
      if (occurIn(child)) {
        return true;
      }
    }
    return false;
  }

  boolean isEmpty() {
    return bodies.isEmpty();
  }

  /** The columns of the subquery's only row. */
  List<Expression> single(OuterQuery.Closed subquery) {
    return calls(
        subquery, io.teraleaf.sql.plan.JoinKind.SINGLE, subquery.plan().types(), -1, List.of());
  }

  /** Whether the test is true for any of the subquery's rows. */
  Expression mark(OuterQuery.Closed subquery, int candidates, List<Expression> test) {
    return calls(
            subquery,
            io.teraleaf.sql.plan.JoinKind.MARK,
            List.of(SqlType.BOOLEAN),
            candidates,
            test)
        .getFirst();
  }

  private List<Expression> calls(
      OuterQuery.Closed subquery,
      io.teraleaf.sql.plan.JoinKind kind,
      List<SqlType> types,
      int candidates,
      List<Expression> test) {
    bodies.add(
        new Body(
            subquery.plan(), subquery.correlation(), subquery.values().size(), kind, candidates));
    boolean deterministic = OuterRefs.decideResult(subquery.plan());
    List<Expression> calls = new ArrayList<>();
    for (SqlType type : types) {
      List<Expression> arguments =
          new ArrayList<>(List.of(Literals.of(bodies.size() - 1), Literals.of(calls.size())));
      arguments.addAll(subquery.values());
      arguments.addAll(test);
      calls.add(new Call(FUNCTION, List.copyOf(arguments), type, deterministic));
    }
    return List.copyOf(calls);
  }

  Body body(Run run) {
    return bodies.get(run.body);
  }

  Run run(Expression call) {
    List<Expression> arguments = call.children();
    int body = number(arguments.getFirst());
    int testStart = LEADING_LITERALS + bodies.get(body).outerValues;
    return new Run(
        body,
        arguments.subList(LEADING_LITERALS, testStart),
        arguments.subList(testStart, arguments.size()));
  }

  /** Which of the columns that its Apply adds a call stands for. */
  static int column(Expression call) {
    return number(call.children().get(1));
  }

  private static int number(Expression literal) {
    return (int) ((Value.OfLong) ((Literal) literal).value()).value();
  }
}
