package io.teraleaf.sql.optimizer;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.analysis.HashJoins;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.session.Assumptions;
import io.teraleaf.sql.session.SessionView;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The numbers of rows and of distinct values that plans are expected to give. */
public final class Estimates {

  private static final double MAX_ROWS = 1e18;

  /** An anti join is written because some rows are expected to have no partner. */
  private static final double LEAST_UNMATCHED = 0.1;

  /** A condition on an aggregate's result usually looks for the few groups that stand out. */
  private static final double HAVING = 0.1;

  private static final int ROUNDS_OF_RECURSION = 10;
  private static final int ROWS_PER_ROUND = 10;

  /** Functions that have few results, however many arguments they are given. */
  private static final Map<String, Integer> RESULTS_BY_FUNCTION =
      Map.of("year", 20, "quarter", 4, "month", 12, "dayofmonth", 31, "dayofweek", 7, "hour", 24);

  private final ScanEstimates scans;
  private final IdentityHashMap<Plan, Double> knownRows = new IdentityHashMap<>();

  Estimates(SessionFacts facts) {
    scans = new ScanEstimates(facts);
  }

  /** For one run of a statement, from a session's statistics. */
  public static Estimates of(SessionView session, List<Value> parameters) {
    return new Estimates(new SessionFacts(session, parameters, new Assumptions(), false));
  }

  /** Rows from the aggregator count as none. */
  public double rows(Plan plan) {
    Double rows = knownRows.get(plan);
    if (rows == null) {
      rows = Math.min(MAX_ROWS, count(plan));
      knownRows.put(plan, rows);
    }
    return rows;
  }

  /** The groups that some expressions would make of a plan's rows. */
  private double distinct(Plan plan, List<Expression> expressions) {
    return expressions.isEmpty() ? 1 : Math.min(rows(plan), spread(plan, expressions).present());
  }

  private double count(Plan plan) {
    return switch (plan) {
      case Plan.Values values -> values.rows().size();
      case Scan scan -> scans.rows(scan);
      case Plan.Filter filter -> Math.max(1, rows(filter.input()) * share(filter));
      case Plan.Aggregate aggregate -> distinct(aggregate.input(), aggregate.keys());
      case Plan.TopN top -> Math.min((double) top.count(), rows(top.input()));
      case Plan.Limit limit -> Math.min((double) limit.count(), rows(limit.input()));
      case Plan.Expand expand -> rows(expand.input()) * expand.projections().size();
      case Plan.Unary unary -> rows(unary.input());
      case Plan.Join join -> joined(HashJoins.of(join));
      case HashJoin join -> joined(HashJoins.leftFirst(join));
      case Plan.Union union -> union.inputs().stream().mapToDouble(this::rows).sum();
      case Plan.Apply apply -> rows(apply.input());
      case Plan.Recursive recursive -> rows(recursive.anchor()) * ROUNDS_OF_RECURSION;
      case Plan.Previous _ -> ROWS_PER_ROUND;
      case Plan.Receive _ -> 0;
    };
  }

  private static double share(Plan.Filter filter) {
    double share = Guesses.share(Plans.conjuncts(filter.condition()));
    Plan source = filter.input() instanceof Plan.Gather gather ? gather.input() : filter.input();
    return source instanceof Plan.Aggregate ? Math.min(share, HAVING) : share;
  }

  private double joined(HashJoin join) {
    double left = rows(join.probe());
    double rows =
        left
            * rowsPerLeftRow(
                join.kind(),
                spread(join.probe(), HashJoins.probeKeys(join)).possible(),
                join.build(),
                HashJoins.buildKeys(join),
                join.residual());
    return Math.max(join.kind() == JoinKind.FULL ? rows(join.build()) : 1, rows);
  }

  /** The side with fewer possible keys is taken to have none that the other could not have. */
  double rowsPerLeftRow(
      JoinKind kind,
      double leftKeys,
      Plan right,
      List<Expression> rightKeys,
      List<Expression> residual) {
    if (kind == JoinKind.MARK || kind == JoinKind.SINGLE) {
      return 1;
    }
    Spread spread = spread(right, rightKeys);
    double keys = Math.max(leftKeys, spread.possible());
    double partners = rows(right) / keys * Guesses.share(residual);
    double matched = Math.min(spread.present() / keys, partners);
    return switch (kind) {
      case INNER -> partners;
      case SEMI -> matched;
      case ANTI -> Math.max(LEAST_UNMATCHED, 1 - matched);
      default -> partners + 1 - matched;
    };
  }

  Spread spread(Plan plan, List<Expression> expressions) {
    Spread ofFew = Spread.ONE;
    Set<Integer> columns = new TreeSet<>();
    for (Expression expression : expressions) {
      int most = mostResults(expression);
      if (most == 0) {
        columns.addAll(expression.inputColumns());
      } else {
        ofFew = ofFew.times(ofColumns(plan, expression.inputColumns()).atMost(most));
      }
    }
    return Expressions.areDeterministic(expressions)
        ? ofFew.times(ofColumns(plan, List.copyOf(columns)))
        : Spread.of(rows(plan));
  }

  /** Zero if there is no such limit. */
  private static int mostResults(Expression expression) {
    return switch (expression) {
      case Expression.Logical _ -> 2;
      case Expression.Call call -> RESULTS_BY_FUNCTION.getOrDefault(call.function(), 0);
      case Expression.Case choice
          when choice.branches().stream().allMatch(when -> when.result().isConstant())
              && choice.otherwise().isConstant() ->
          choice.branches().size() + 1;
      default -> 0;
    };
  }

  private Spread ofColumns(Plan plan, List<Integer> columns) {
    if (columns.isEmpty()) {
      return Spread.ONE;
    }
    return switch (plan) {
      case Scan scan -> scans.spread(scan, columns);
      case Plan.Project project -> spread(project.input(), Lists.pick(project.outputs(), columns));
      case Plan.Expand expand ->
          spread(expand.input(), Lists.pick(expand.projections().getFirst(), columns));
      case Plan.Aggregate aggregate ->
          Collections.max(columns) < aggregate.keys().size()
              ? spread(aggregate.input(), Lists.pick(aggregate.keys(), columns))
              : Spread.of(rows(plan));
      case Plan.Unary unary -> passedOn(unary.input(), columns, plan);
      case Plan.Apply apply -> passedOn(apply.input(), columns, plan);
      case Plan.Join join -> ofColumns(HashJoins.of(join), columns);
      case HashJoin join -> ofJoin(join, Lists.pick(join.columns(), columns));
      case Plan.Union union ->
          union.inputs().stream()
              .map(input -> ofColumns(input, columns))
              .max(Comparator.comparingDouble(Spread::present))
              .orElseThrow();
      default -> Spread.of(rows(plan));
    };
  }

  private Spread ofJoin(HashJoin join, List<Integer> columns) {
    int width = Plans.width(join.probe());
    List<Integer> ofProbe = columns.stream().filter(column -> column < width).toList();
    List<Integer> ofBuild =
        columns.stream().filter(column -> column >= width).map(column -> column - width).toList();
    return passedOn(join.probe(), ofProbe, join).times(passedOn(join.build(), ofBuild, join));
  }

  /** Of the columns of an input, in the rows of the operator that reads it. */
  private Spread passedOn(Plan input, List<Integer> columns, Plan reader) {
    if (columns.isEmpty()) {
      return Spread.ONE;
    }
    return Collections.max(columns) < Plans.width(input)
        ? ofColumns(input, columns).thinned(Math.max(1, rows(input)), rows(reader))
        : Spread.of(rows(reader));
  }
}
