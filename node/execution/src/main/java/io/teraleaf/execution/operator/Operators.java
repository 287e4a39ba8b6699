package io.teraleaf.execution.operator;

import io.teraleaf.core.vector.BatchStream;
import io.teraleaf.execution.query.Leaves;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.execution.query.ResultStream;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.execution.scan.ScanPool;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.PlanText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the operators of a plan. Nothing is read or started until the first batch is pulled. */
public abstract class Operators {
  private final QueryContext context;

  private Operators(QueryContext context) {
    this.context = context;
  }

  /** For an aggregator's plan, whose scans all lie below gathers. */
  public static ResultStream forQuery(Plan plan, QueryContext context, Leaves leaves) {
    return new Operators(context) {
      @Override
      @Nullable Operator ofThisNode(Plan part) {
        return switch (part) {
          case Plan.Gather gather -> new GatherOperator(gather, leaves, context);
          case Plan.Apply apply -> new ApplyOperator(apply, build(apply.input()), leaves, context);
          case Plan.Recursive recursive ->
              new RecursiveOperator(recursive, build(recursive.anchor()), leaves, context);
          case Plan.Previous previous -> KeptRowsOperator.of(previous, context);
          case Plan.Shared shared -> KeptRowsOperator.of(shared, build(shared.input()), context);
          case Plan.Lock lock -> new LockOperator(lock, this, leaves, context);
          default -> null;
        };
      }

      @Override
      long tableRows(Plan.Scan scan) {
        throw new IllegalArgumentException("a scan on the wrong kind of node");
      }
    }.build(plan);
  }

  /** For a leaf's fragment, which has no gather. */
  public static ResultStream forFragment(
      Plan plan,
      List<BatchStream> inputs,
      QueryContext context,
      TableSource tables,
      ScanPool pool) {
    return new Operators(context) {
      @Override
      @Nullable Operator ofThisNode(Plan part) {
        if (part instanceof Plan.Receive receive) {
          return new ReceiveOperator(receive, inputs.get(receive.input()), context);
        }
        return ScanOperator.canRun(part) ? new ScanOperator(part, tables, pool, context) : null;
      }

      @Override
      long tableRows(Plan.Scan scan) {
        return new ScanOperator(scan, tables, pool, context).tableRows();
      }
    }.build(plan);
  }

  /** Null for an operator that every kind of node runs alike. */
  abstract @Nullable Operator ofThisNode(Plan plan);

  /** About how many rows a scan's table has on this leaf now. */
  abstract long tableRows(Plan.Scan scan);

  final Operator build(Plan plan) {
    Operator own = ofThisNode(plan);
    if (own != null) {
      return own;
    }
    return switch (plan) {
      case Plan.Values values -> new ValuesOperator(values, context);
      case Plan.Filter filter -> new RowMapOperator(filter, build(filter.input()), context);
      case Plan.Project project -> new RowMapOperator(project, build(project.input()), context);
      case Plan.Aggregate aggregate ->
          new AggregateOperator(aggregate, build(aggregate.input()), context);
      case Plan.Window window -> new WindowOperator(window, build(window.input()), context);
      case Plan.Expand expand -> new ExpandOperator(expand, build(expand.input()), context);
      case Plan.Sort sort -> new SortOperator(sort, build(sort.input()), context);
      case Plan.TopN top -> new TopNOperator(top, build(top.input()), context);
      case Plan.Limit limit -> new LimitOperator(limit, build(limit.input()), context);
      case Plan.Union union ->
          new UnionOperator(union, union.inputs().stream().map(this::build).toList(), context);
      case Plan.HashJoin join -> new HashJoinOperator(join, this, context);
      default ->
          throw new IllegalArgumentException(
              "a " + PlanText.name(plan) + " on the wrong kind of node");
    };
  }
}
