package io.teraleaf.sql.optimizer;

import io.teraleaf.core.order.SortColumn;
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
    return prune(plan, IntStream.range(0, plan.types().size()).boxed().toList()).plan;
  }

  private static Pruned prune(Plan plan, List<Integer> needed) {
    return switch (plan) {
      case Values values ->
          new Pruned(
              new Values(
                  pick(values.types(), needed),
                  values.rows().stream().map(row -> pick(row, needed)).toList()),
              needed);
      case Scan scan ->
          new Pruned(
              new Scan(scan.table(), pick(scan.columns(), needed), scan.conditions()), needed);
      case Project project ->
          new Pruned(
              pruneInput(new Project(project.input(), pick(project.outputs(), needed)), List.of())
                  .plan,
              needed);
      case Aggregate aggregate -> {
        int keyCount = aggregate.keys().size();
        List<Integer> calls =
            needed.stream().map(column -> column - keyCount).filter(call -> call >= 0).toList();
        Aggregate narrowed =
            new Aggregate(aggregate.input(), aggregate.keys(), pick(aggregate.calls(), calls));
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
      case Plan.Window _,
          Plan.Expand _,
          Plan.Shared _,
          Plan.Union _,
          Plan.Recursive _,
          Plan.Previous _,
          Plan.Apply _ ->
          new Pruned(
              Plans.mapInputs(plan, ColumnPruning::prune),
              IntStream.range(0, plan.types().size()).boxed().toList());
      case Unary operator -> pruneInput(operator, needed);
      case HashJoin join -> new Pruned(pruneJoin(join, pick(join.columns(), needed)), needed);
      case Join _, Receive _ ->
          throw new IllegalArgumentException("a " + PlanText.name(plan) + " cannot be pruned");
    };
  }

  private static Plan pruneJoin(HashJoin join, List<Integer> given) {
    int width = join.probe().types().size();
    List<Integer> read = union(given, columnsRead(join.residual().stream()));
    Pruned probe =
        prune(
            join.probe(),
            union(
                read.stream().filter(column -> column < width).toList(),
                columnsRead(join.keys().stream().map(JoinKey::probe))));
    Pruned build =
        prune(
            join.build(),
            union(
                read.stream()
                    .filter(column -> column >= width)
                    .map(column -> column - width)
                    .toList(),
                columnsRead(join.keys().stream().map(JoinKey::build))));
    Pruned both =
        new Pruned(join, union(probe.kept, build.kept.stream().map(column -> column + width)));
    return new HashJoin(
        probe.plan,
        build.plan,
        join.preserved(),
        join.keys().stream()
            .map(key ->
                new JoinKey(probe.remap(key.probe()), build.remap(key.build()), key.nullSafe()))
            .toList(),
        join.residual().stream().map(both::remap).toList(),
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

  private static <T> List<T> pick(List<T> items, List<Integer> indexes) {
    return indexes.stream().map(items::get).toList();
  }
}
