package io.teraleaf.execution.operator;

import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.execution.scan.ScanPool;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds the operators of a plan. Nothing is read or started until the first batch is pulled. */
public final class Operators {
  private Operators() {}

  /** For an aggregator's plan, whose scans all lie below gathers. */
  public static ResultStream forQuery(Plan plan, QueryContext context, Leaves leaves) {
    return build(
        plan,
        context,
        part ->
            part instanceof Plan.Gather gather
                ? new GatherOperator(gather, leaves, context)
                : null);
  }

  /** For a leaf's fragment, which has one scan and no gather. */
  public static ResultStream forFragment(
      Plan plan, QueryContext context, TableSource tables, ScanPool pool) {
    return build(
        plan,
        context,
        part -> ScanOperator.canRun(part) ? new ScanOperator(part, tables, pool, context) : null);
  }

  private static Operator build(
      Plan plan, QueryContext context, Function<Plan, @Nullable Operator> sources) {
    Operator source = sources.apply(plan);
    if (source != null) {
      return source;
    }
    Function<Plan.Unary, Operator> input = unary -> build(unary.input(), context, sources);
    return switch (plan) {
      case Plan.Values values -> new ValuesOperator(values, context);
      case Plan.Filter filter -> new RowMapOperator(filter, input.apply(filter), context);
      case Plan.Project project -> new RowMapOperator(project, input.apply(project), context);
      case Plan.Aggregate aggregate ->
          new AggregateOperator(aggregate, input.apply(aggregate), context);
      case Plan.Sort sort -> new SortOperator(sort, input.apply(sort), context);
      case Plan.TopN top -> new TopNOperator(top, input.apply(top), context);
      case Plan.Limit limit -> new LimitOperator(limit, input.apply(limit), context);
      default ->
          throw new IllegalArgumentException(
              "a " + PlanText.name(plan) + " on the wrong kind of node");
    };
  }
}
