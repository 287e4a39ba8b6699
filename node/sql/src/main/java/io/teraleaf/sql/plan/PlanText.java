package io.teraleaf.sql.plan;

import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plan.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes plans for EXPLAIN and for profiles. Very long descriptions are cut short. */
public final class PlanText {
  private final List<Value> parameters;

  private PlanText(List<Value> parameters) {
    this.parameters = parameters;
  }

  /** A line for each operator, indented below the one that reads it; then the subqueries. */
  public static List<String> explain(Query query, List<Value> parameters) {
    List<String> lines = new ArrayList<>();
    addLines(lines, query.root(), parameters, "");
    for (int index = 0; index < query.subqueries().size(); index++) {
      lines.add("Subquery " + (index + 1));
      addLines(lines, query.subqueries().get(index).plan(), parameters, "  ");
    }
    return lines;
  }

  private static void addLines(
      List<String> lines, Plan plan, List<Value> parameters, String indent) {
    lines.add(indent + (name(plan) + " " + detail(plan, parameters)).strip());
    if (plan instanceof Unary unary) {
      addLines(lines, unary.input(), parameters, indent + "  ");
    }
  }

  public static String name(Plan plan) {
    return plan instanceof Scan ? "ColumnStoreScan" : plan.getClass().getSimpleName();
  }

  /** What the top operator of a plan does, on one line; may be empty. */
  public static String detail(Plan plan, List<Value> parameters) {
    return new PlanText(parameters).describe(plan);
  }

  private String describe(Plan plan) {
    return switch (plan) {
      case Values values -> "rows=" + values.rows().size();
      case Scan scan ->
          scan.table().database()
              + "."
              + scan.table().name()
              + listed(" columns", columnNames(scan))
              + listed(
                  " where",
                  new ExpressionText(tableColumnNames(scan), parameters).ofEach(scan.conditions()));
      case Filter filter -> over(filter).of(filter.condition());
      case Project project -> ExpressionText.joined(columnNames(project));
      case Aggregate aggregate -> {
        ExpressionText text = over(aggregate);
        yield (listed("keys", text.ofEach(aggregate.keys()))
                + listed(
                    " calls", aggregate.calls().stream().map(call -> call(call, text)).toList()))
            .strip();
      }
      case Sort sort -> order(sort, sort.keys());
      case TopN top -> top.count() + " by " + order(top, top.keys());
      case Limit limit -> limit.count() + (limit.offset() == 0 ? "" : " offset " + limit.offset());
      case Gather _ -> "";
    };
  }

  private static String listed(String label, List<String> items) {
    return items.isEmpty() ? "" : label + "=[" + ExpressionText.joined(items) + "]";
  }

  private String order(Unary operator, List<SortColumn> keys) {
    List<String> names = columnNames(operator.input());
    return ExpressionText.joined(
        keys.stream()
            .map(key -> names.get(key.column()) + (key.descending() ? " DESC" : ""))
            .toList());
  }

  private static String call(AggregateCall call, ExpressionText text) {
    String arguments =
        call.arguments().isEmpty() ? "*" : ExpressionText.joined(text.ofEach(call.arguments()));
    return call.kind() + (call.distinct() ? "(DISTINCT " : "(") + arguments + ")";
  }

  private ExpressionText over(Unary operator) {
    return new ExpressionText(columnNames(operator.input()), parameters);
  }

  private static List<String> tableColumnNames(Scan scan) {
    return scan.table().columns().stream().map(ColumnSchema::name).toList();
  }

  private List<String> columnNames(Plan plan) {
    return switch (plan) {
      case Values values ->
          IntStream.rangeClosed(1, values.types().size())
              .mapToObj(number -> "column" + number)
              .toList();
      case Scan scan -> scan.columns().stream().map(tableColumnNames(scan)::get).toList();
      case Project project -> over(project).ofEach(project.outputs());
      case Aggregate aggregate -> {
        ExpressionText text = over(aggregate);
        boolean merges = aggregate.input() instanceof Gather;
        // A merged result goes by the name of its partial results.
        Stream<String> calls =
            aggregate.calls().stream()
                .map(call ->
                    merges && !call.distinct()
                        ? ExpressionText.joined(text.ofEach(call.arguments()))
                        : call(call, text));
        yield Stream.concat(text.ofEach(aggregate.keys()).stream(), calls).toList();
      }
      case Unary unary -> columnNames(unary.input());
    };
  }
}
