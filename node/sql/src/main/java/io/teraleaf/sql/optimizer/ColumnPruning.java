package io.teraleaf.sql.optimizer;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.sql.analysis.Correlation;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Join;
import io.teraleaf.sql.plan.Plan.JoinKey;
import io.teraleaf.sql.plan.Plan.Lock;
import io.teraleaf.sql.plan.Plan.Locked;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Receive;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plan.Values;
import io.teraleaf.sql.plan.PlanText;
import io.teraleaf.sql.plan.Plans;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Removes the columns that nothing reads. */
final class ColumnPruning {
  /** A plan that gives only the columns {@code kept}, which ascend, of the plan it replaces. */
  private record Pruned(Plan plan, List<Integer> kept) {
    int position(int column) {
      return Collections.binarySearch(kept, column);
    }

    Expression remap(Expression expression) {
      return expression.mapColumns(
          column -> new ColumnRef(position(column.index()), column.type()));
    }

    List<SortColumn> remap(List<SortColumn> keys) {
      return keys.stream()
          .map(key -> new SortColumn(position(key.column()), key.descending()))
          .toList();
    }
  }

  private ColumnPruning() {}

  static Plan prune(Plan plan) {
    return prune(plan, Lists.positions(plan.types().size())).plan;
  }

  private static Pruned prune(Plan plan, List<Integer> needed) {
    return switch (plan) {
      case Values values ->
          new Pruned(
              new Values(
                  Lists.pick(values.types(), needed),
                  values.rows().stream().map(row -> Lists.pick(row, needed)).toList()),
              needed);
      case Scan scan ->
          new Pruned(
              new Scan(scan.table(), Lists.pick(scan.columns(), needed), scan.conditions()),
              needed);
      case Project project ->
          new Pruned(
              pruneInput(
                      new Project(project.input(), Lists.pick(project.outputs(), needed)),
                      List.of())
                  .plan,
              needed);
      case Aggregate aggregate -> {
        int keyCount = aggregate.keys().size();
        List<Integer> calls =
            needed.stream().map(column -> column - keyCount).filter(call -> call >= 0).toList();
        Aggregate narrowed =
            new Aggregate(
                aggregate.input(), aggregate.keys(), Lists.pick(aggregate.calls(), calls));
        yield new Pruned(
            pruneInput(narrowed, List.of()).plan,
            union(needed, IntStream.range(0, keyCount).boxed()));
      }
      case Sort sort -> {
        Pruned input =
            prune(sort.input(), union(needed, sort.keys().stream().map(SortColumn::column)));
        yield new Pruned(new Sort(input.plan, input.remap(sort.keys())), input.kept);
      }
      case TopN top -> {
        Pruned input =
            prune(top.input(), union(needed, top.keys().stream().map(SortColumn::column)));
        yield new Pruned(new TopN(input.plan, input.remap(top.keys()), top.count()), input.kept);
      }
      case Lock lock -> {
        Pruned input =
            prune(lock.input(), union(needed, lock.tables().stream().map(Locked::column)));
        List<Locked> tables =
            lock.tables().stream().map(each -> each.at(input.position(each.column()))).toList();
        yield new Pruned(new Lock(input.plan, tables, lock.count()), input.kept);
      }
      case Plan.Window window -> pruneWindow(window, needed);
      case Plan.Expand expand -> {
        List<List<Expression>> projections =
            expand.projections().stream().map(row -> Lists.pick(row, needed)).toList();
        yield new Pruned(
            pruneInput(new Plan.Expand(expand.input(), projections), List.of()).plan, needed);
      }
      case Plan.Union union ->
          new Pruned(Plans.mapInputs(union, input -> exactly(input, needed)), needed);
      case Plan.Apply apply -> pruneApply(apply, needed);
      // Their rows have other readers, which may need other columns.
      case Plan.Shared _, Plan.Recursive _, Plan.Previous _ ->
          new Pruned(
              Plans.mapInputs(plan, ColumnPruning::prune), Expressions.range(0, Plans.width(plan)));
      case Unary operator -> pruneInput(operator, needed);
      case HashJoin join -> new Pruned(pruneJoin(join, Lists.pick(join.columns(), needed)), needed);
      case Join _, Receive _ ->
          throw new IllegalArgumentException("a " + PlanText.name(plan) + " cannot be pruned");
    };
  }

  private static Plan exactly(Plan plan, List<Integer> needed) {
    Pruned pruned = prune(plan, needed);
    return pruned.kept.equals(needed)
        ? pruned.plan
        : new Project(
            pruned.plan,
            Lists.pick(Plans.columnsOf(plan), needed).stream().map(pruned::remap).toList());
  }

  private static Pruned pruneWindow(Plan.Window window, List<Integer> needed) {
    int width = Plans.width(window.input());
    List<Integer> passedOn = between(needed, 0, width);
    List<Integer> calls = between(needed, width, Integer.MAX_VALUE);
    if (calls.isEmpty()) {
      return prune(window.input(), passedOn);
    }
    Plan.Window narrowed =
        new Plan.Window(
            window.input(), window.partition(), window.order(), Lists.pick(window.calls(), calls));
    Stream<Integer> keys =
        Stream.concat(window.partition().stream(), window.order().stream().map(SortColumn::column));
    Pruned input = pruneInput(narrowed, union(passedOn, keys));
    Plan.Window over = (Plan.Window) input.plan;
    return new Pruned(
        new Plan.Window(
            over.input(),
            window.partition().stream().map(input::position).toList(),
            input.remap(window.order()),
            over.calls()),
        union(input.kept, calls.stream().map(call -> call + width)));
  }

  private static Pruned pruneApply(Plan.Apply apply, List<Integer> needed) {
    int width = Plans.width(apply.input());
    Correlation correlation = new Correlation(apply.correlation());
    List<Integer> tested = union(List.of(), columnsRead(apply.test().stream()));
    List<Integer> read = union(needed, tested.stream());
    Pruned subquery =
        prune(
            apply.subquery(),
            between(apply.kind().givesRightColumns() ? read : tested, width, Integer.MAX_VALUE));
    Pruned input =
        prune(
            apply.input(),
            union(between(read, 0, width), correlation.columnsReadBy(subquery.plan).stream()));
    List<Integer> right = subquery.kept.stream().map(column -> column + width).toList();
    Pruned both = new Pruned(apply, union(input.kept, right.stream()));
    Plan renumbered =
        correlation.replace(
            subquery.plan,
            outer ->
                new Expression.OuterRef(
                    outer.correlation(), input.position(outer.column()), outer.type()));
    return new Pruned(
        new Plan.Apply(
            input.plan,
            renumbered,
            apply.correlation(),
            apply.kind(),
            apply.test().stream().map(both::remap).toList()),
        apply.kind().columns(input.kept, right, width));
  }

  /** The columns in a range, counted from its start. */
  private static List<Integer> between(List<Integer> columns, int from, int to) {
    return columns.stream()
        .filter(column -> column >= from && column < to)
        .map(column -> column - from)
        .toList();
  }

  private static Plan pruneJoin(HashJoin join, List<Integer> given) {
    int width = Plans.width(join.probe());
    int mark = width + Plans.width(join.build());
    List<Integer> read =
        union(given, columnsRead(Stream.concat(join.residual().stream(), join.test().stream())));
    Pruned probe =
        prune(
            join.probe(),
            union(between(read, 0, width), columnsRead(join.keys().stream().map(JoinKey::probe))));
    Pruned build =
        prune(
            join.build(),
            union(
                between(read, width, mark), columnsRead(join.keys().stream().map(JoinKey::build))));
    Stream<Integer> later =
        Stream.concat(build.kept.stream().map(column -> column + width), Stream.of(mark));
    Pruned both = new Pruned(join, union(probe.kept, later));
    return new HashJoin(
        probe.plan,
        build.plan,
        join.kind(),
        join.preserved(),
        join.keys().stream()
            .map(key ->
                new JoinKey(probe.remap(key.probe()), build.remap(key.build()), key.nullSafe()))
            .toList(),
        join.residual().stream().map(both::remap).toList(),
        join.test().stream().map(both::remap).toList(),
        given.stream().map(both::position).toList());
  }

  private static Stream<Integer> columnsRead(Stream<Expression> expressions) {
    return expressions.flatMap(expression -> expression.inputColumns().stream());
  }

  /** The operator over an input of what it reads and passes on, with the columns of that input. */
  private static Pruned pruneInput(Unary operator, List<Integer> passedOn) {
    Stream<Integer> read = columnsRead(Plans.expressionsOf(operator).stream());
    Pruned input = prune(operator.input(), union(passedOn, read));
    return new Pruned(
        Plans.withInput(Plans.mapExpressions(operator, input::remap), input.plan), input.kept);
  }

  private static List<Integer> union(List<Integer> first, Stream<Integer> second) {
    return Stream.concat(first.stream(), second).distinct().sorted().toList();
  }
}
