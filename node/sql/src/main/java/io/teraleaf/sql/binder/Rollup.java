package io.teraleaf.sql.binder;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.text.Literals;
import java.util.ArrayList;
import java.util.List;

/**
 * The groups of ROLLUP. They have one more key than the query: the level, which is the number of
 * the written keys that they keep. The others are NULL.
 */
final class Rollup {
  /** GROUPING gives a bit of a BIGINT for each. */
  private static final int MAX_KEYS = 63;

  private static final String GROUPING = "$grouping";

  private final List<Expression> written;
  private final List<Expression> keys;
  private final Expression level;

  /** A key may be written more than once. */
  Rollup(List<Expression> written) {
    checkCount(written, "ROLLUP");
    this.written = written;
    keys = written.stream().distinct().toList();
    level = new ColumnRef(keys.size(), SqlType.BIGINT);
  }

  private static void checkCount(List<Expression> keys, String of) {
    if (keys.size() > MAX_KEYS) {
      throw new SqlException(
          ErrorCode.TOO_MANY_COLUMNS, "Too many keys in " + of + ": the limit is " + MAX_KEYS);
    }
  }

  /** Stands for a call of GROUPING until the keys are known. */
  static Expression markGrouping(List<Expression> arguments) {
    checkCount(arguments, "GROUPING");
    return new Expression.Call(GROUPING, arguments, SqlType.BIGINT, true);
  }

  static boolean isGrouping(Expression expression) {
    return expression instanceof Expression.Call call && call.function().equals(GROUPING);
  }

  /** The value of GROUPING, over the groups, for some of the keys. */
  Expression grouping(List<Expression> arguments) {
    List<Expression.When> levels = new ArrayList<>();
    for (int kept = written.size(); kept > 0; kept--) {
      levels.add(
          new Expression.When(
              Coercions.compare(ComparisonOperator.EQUAL, level, Literals.of(kept)),
              bits(arguments, kept)));
    }
    return new Expression.Case(List.copyOf(levels), bits(arguments, 0), SqlType.BIGINT);
  }

  private Expression bits(List<Expression> arguments, int kept) {
    long bits = 0;
    for (Expression key : arguments) {
      bits = bits << 1 | (written.indexOf(key) < kept ? 0 : 1);
    }
    return Literals.of(bits);
  }

  /** Ascending keys over the groups, by which each total follows the rows that it sums up. */
  List<Expression> order() {
    List<Expression> order = new ArrayList<>();
    for (int key = 0; key < keys.size(); key++) {
      Expression place = Literals.of(written.indexOf(keys.get(key)));
      order.add(Coercions.compare(ComparisonOperator.LESS_OR_EQUAL, level, place));
      order.add(new ColumnRef(key, keys.get(key).type()));
    }

    return order;
  }

  /**
   * Gives the keys, the level and the calls. Where the calls can be split, rows are aggregated once
   * and only their groups are repeated for each level.
   */
  Plan plan(Plan.Aggregate finest) {
    List<AggregateCall> calls = new ArrayList<>();
    Plan source;
    if (finest.calls().stream().allMatch(AggregateCall::isSplittable)) {
      for (AggregateCall call : finest.calls()) {
        calls.add(
            call.merging(new ColumnRef(keys.size() + 1 + calls.size(), call.partial().type())));
      }
      source =
          new Plan.Aggregate(
              finest.input(),
              finest.keys(),
              finest.calls().stream().map(AggregateCall::partial).toList());
    } else {
      List<Expression> columns = new ArrayList<>(finest.keys());
      for (AggregateCall call : finest.calls()) {
        List<Expression> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
          columns.add(argument);
          arguments.add(new ColumnRef(columns.size(), argument.type()));
        }
        calls.add(call.withArguments(List.copyOf(arguments)));
      }
      source = new Plan.Project(finest.input(), List.copyOf(columns));
    }
    Plan levels = atEachLevel(source);
    return withTotalOfNothing(
        new Plan.Aggregate(
            levels, Plans.columnsOf(levels).subList(0, keys.size() + 1), List.copyOf(calls)));
  }

  private Plan atEachLevel(Plan source) {
    List<List<Expression>> projections = new ArrayList<>();
    for (int kept = written.size(); kept >= 0; kept--) {
      List<Expression> columns = new ArrayList<>(Plans.columnsOf(source));
      for (int key = 0; key < keys.size(); key++) {
        if (written.indexOf(keys.get(key)) >= kept) {
          columns.set(key, new Expression.Literal(Value.NULL, keys.get(key).type()));
        }
      }
      columns.add(keys.size(), Literals.of(kept));
      projections.add(List.copyOf(columns));
    }
    return new Plan.Expand(source, List.copyOf(projections));
  }

  /** The grand total is there also without rows, when no level has a group. */
  private Plan withTotalOfNothing(Plan.Aggregate groups) {
    List<Expression> columns = new ArrayList<>(Plans.columnsOf(groups));
    columns.set(keys.size(), unlessMissing(level, Literals.of(0)));
    for (int call = 0; call < groups.calls().size(); call++) {
      int column = keys.size() + 1 + call;
      columns.set(
          column, unlessMissing(columns.get(column), groups.calls().get(call).overNoRows()));
    }
    return new Plan.Project(
        new Plan.Join(Plans.ONE_ROW, groups, List.of(), JoinKind.LEFT), List.copyOf(columns));
  }

  private static Expression unlessMissing(Expression column, Expression.Literal fallback) {
    return fallback.value().isNull()
        ? column
        : new Expression.Case(
            List.of(new Expression.When(new Expression.IsNull(column), fallback)),
            column,
            column.type());
  }
}
