package io.teraleaf.sql.plan;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Apply;
import io.teraleaf.sql.plan.Plan.Exchange;
import io.teraleaf.sql.plan.Plan.Expand;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.Join;
import io.teraleaf.sql.plan.Plan.Limit;
import io.teraleaf.sql.plan.Plan.Lock;
import io.teraleaf.sql.plan.Plan.Locked;
import io.teraleaf.sql.plan.Plan.Preserved;
import io.teraleaf.sql.plan.Plan.Previous;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Receive;
import io.teraleaf.sql.plan.Plan.Recursive;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Shared;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Unary;
import io.teraleaf.sql.plan.Plan.Union;
import io.teraleaf.sql.plan.Plan.Values;
import io.teraleaf.sql.plan.Plan.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Describes plans for EXPLAIN and for profiles. Very long descriptions are cut short. */
public final class PlanText {
  /**
   * How a scan goes through an index.
   *
   * @param partly whether the index lacks some of the rows that the scan may want
   * @param implied the conditions that all of the index's rows meet, so that they are not tested
   */
  public record Access(String index, boolean partly, List<Expression> implied) {}

  private static final String MARK = "$mark";

  private final List<Value> parameters;

  /** Whether columns go by the names of their tables too, as they do from a join upwards. */
  private final boolean qualified;

  private PlanText(List<Value> parameters, boolean qualified) {
    this.parameters = parameters;
    this.qualified = qualified;
  }

  /**
   * A line for each operator, indented below the one that reads it; then the subqueries.
   *
   * @param notes what to add to an operator's line
   */
  public static List<String> explain(
      Query query,
      List<Value> parameters,
      Function<Scan, Optional<Access>> indexes,
      Function<Plan, String> notes) {
    Function<Plan, String> line = plan -> line(plan, parameters, indexes) + notes.apply(plan);
    List<String> lines = new ArrayList<>();
    addLines(lines, query.root(), line, "");
    for (int index = 0; index < query.subqueries().size(); index++) {
      lines.add("Subquery " + (index + 1));
      addLines(lines, query.subqueries().get(index).plan(), line, "  ");
    }
    return lines;
  }

  private static void addLines(
      List<String> lines, Plan plan, Function<Plan, String> line, String indent) {
    lines.add(indent + line.apply(plan));
    for (Plan input : Plans.inputsOf(plan)) {
      addLines(lines, input, line, indent + "  ");
    }
  }

  private static String line(
      Plan plan, List<Value> parameters, Function<Scan, Optional<Access>> indexes) {
    String detail =
        plan instanceof Scan scan
            ? indexes
                .apply(scan)
                .map(access -> detail(scan, access, parameters))
                .orElseGet(() -> detail(scan, parameters))
            : detail(plan, parameters);
    return (name(plan) + " " + detail).strip();
  }

  private static String detail(Scan scan, Access access, List<Value> parameters) {
    List<Expression> tested = new ArrayList<>(scan.conditions());
    tested.removeAll(access.implied());
    return detail(new Scan(scan.table(), scan.columns(), tested), parameters)
        + " index="
        + access.index()
        + (access.partly() ? " (rows outside it are scanned)" : "")
        + listed(
            " implied",
            new ExpressionText(tableColumnNames(scan), parameters).ofEach(access.implied()));
  }

  public static String name(Plan plan) {
    return switch (plan) {
      case Scan scan -> scan.table().options().rowstore() ? "RowStoreScan" : "ColumnStoreScan";
      case Exchange exchange -> exchange.keys().isEmpty() ? "Broadcast" : "Repartition";
      case HashJoin join when join.keys().isEmpty() -> "NestedLoopJoin";
      default -> plan.getClass().getSimpleName();
    };
  }

  /** What the top operator of a plan does, on one line; may be empty. */
  public static String detail(Plan plan, List<Value> parameters) {
    boolean joins = Plans.contains(plan, part -> Plans.inputsOf(part).size() > 1);
    return new PlanText(parameters, joins).describe(plan);
  }

  public static List<String> conditions(Scan scan, List<Value> parameters) {
    return new ExpressionText(tableColumnNames(scan), parameters).ofEach(scan.conditions());
  }

  private String describe(Plan plan) {
    return switch (plan) {
      case Values values -> "rows=" + values.rows().size();
      case Scan scan ->
          scan.table().database()
              + "."
              + scan.table().name()
              + listed(" columns", columnNames(scan))
              + listed(" where", conditions(scan, parameters));
      case Filter filter -> over(filter).of(filter.condition());
      case Project project -> ExpressionText.joined(columnNames(project));
      case Aggregate aggregate -> {
        ExpressionText text = over(aggregate);
        yield (listed("keys", text.ofEach(aggregate.keys()))
                + listed(
                    " calls",
                    aggregate.calls().stream().map(call -> CallText.of(call, text)).toList()))
            .strip();
      }
      case Sort sort -> order(sort, sort.keys());
      case TopN top -> top.count() + " by " + order(top, top.keys());
      case Limit limit -> limit.count() + (limit.offset() == 0 ? "" : " offset " + limit.offset());
      case Lock lock ->
          ExpressionText.joined(lock.tables().stream().map(PlanText::locked).toList())
              + (lock.count() == Long.MAX_VALUE ? "" : " first " + lock.count());
      case Join join ->
          kind(join.kind(), Preserved.PROBE)
              + listed(" on", overBoth(join).ofEach(join.conditions()))
              + listed(" test", overBoth(join).ofEach(join.test()));
      case HashJoin join ->
          kind(join.kind(), join.preserved())
              + listed(" keys", keys(join))
              + listed(" where", overBoth(join).ofEach(join.residual()))
              + listed(" test", overBoth(join).ofEach(join.test()));
      case Apply apply ->
          kind(apply.kind(), Preserved.PROBE)
              + " outer"
              + apply.correlation()
              + listed(" test", overBoth(apply).ofEach(apply.test()));
      case Window window -> {
        List<String> names = columnNames(window.input());
        yield listed("calls", windowCalls(window))
            + listed(" partition", Lists.pick(names, window.partition()))
            + (window.order().isEmpty() ? "" : " by " + order(window, window.order()));
      }
      case Expand expand -> "copies=" + expand.projections().size();
      case Recursive recursive -> recursive.id() + (recursive.distinct() ? " distinct" : "");
      case Previous previous -> String.valueOf(previous.id());
      case Shared shared -> String.valueOf(shared.id());
      case Union _, Gather _ -> "";
      case Exchange exchange -> listed("by", over(exchange).ofEach(exchange.keys()));
      case Receive receive -> "input " + (receive.input() + 1);
    };
  }

  private static String locked(Locked locked) {
    return locked.table().name()
        + switch (locked.policy()) {
          case WAIT -> "";
          case NOWAIT -> " NOWAIT";
          case SKIP_LOCKED -> " SKIP LOCKED";
        };
  }

  /** The probe side is listed first, so it counts as the left one. */
  private static String kind(JoinKind kind, Preserved preserved) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    if (preserved != Preserved.BUILD) {
      return name;
    }
    return kind == JoinKind.LEFT ? "right" : "right " + name;
  }

  private List<String> windowCalls(Window window) {
    ExpressionText text = over(window);
    return window.calls().stream().map(call -> CallText.of(call, text)).toList();
  }

  private List<String> keys(HashJoin join) {
    ExpressionText probe = new ExpressionText(columnNames(join.probe()), parameters);
    ExpressionText build = new ExpressionText(columnNames(join.build()), parameters);
    return join.keys().stream()
        .map(key ->
            probe.of(key.probe()) + (key.nullSafe() ? " <=> " : " = ") + build.of(key.build()))
        .toList();
  }

  private ExpressionText overBoth(Plan join) {
    return new ExpressionText(inputNames(join), parameters);
  }

  private List<String> inputNames(Plan join) {
    return Plans.inputsOf(join).stream().flatMap(input -> columnNames(input).stream()).toList();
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

  private ExpressionText over(Unary operator) {
    return new ExpressionText(columnNames(operator.input()), parameters);
  }

  private static List<String> tableColumnNames(Scan scan) {
    return scan.table().columns().stream().map(ColumnSchema::name).toList();
  }

  private List<String> columnNames(Plan plan) {
    return switch (plan) {
      case Values _, Previous _, Receive _ ->
          IntStream.rangeClosed(1, plan.types().size())
              .mapToObj(number -> "column" + number)
              .toList();
      case Scan(TableSchema table, List<Integer> columns, var _) ->
          columns.stream()
              .map(column -> column == RowIds.COLUMN ? "$row" : table.columns().get(column).name())
              .map(name -> qualified ? table.name() + "." + name : name)
              .toList();
      case Join join ->
          join.kind().columns(columnNames(join.left()), columnNames(join.right()), MARK);
      case Apply apply ->
          apply.kind().columns(columnNames(apply.input()), columnNames(apply.subquery()), MARK);
      case HashJoin join -> {
        List<String> names = new ArrayList<>(inputNames(join));
        names.add(MARK);
        yield Lists.pick(names, join.columns());
      }
      case Union union -> columnNames(union.inputs().getFirst());
      case Recursive recursive -> columnNames(recursive.anchor());
      case Window window ->
          Stream.concat(columnNames(window.input()).stream(), windowCalls(window).stream())
              .toList();
      case Expand expand -> over(expand).ofEach(expand.projections().getFirst());
      case Project project -> over(project).ofEach(project.outputs());
      case Aggregate aggregate -> {
        ExpressionText text = over(aggregate);
        boolean merges = aggregate.input() instanceof Gather;
        // A merged result goes by the name of its partial results.
        Stream<String> calls =
            aggregate.calls().stream()
                .map(call ->
                    merges && call.isSplittable()
                        ? ExpressionText.joined(text.ofEach(call.arguments()))
                        : CallText.of(call, text));
        yield Stream.concat(text.ofEach(aggregate.keys()).stream(), calls).toList();
      }
      case Unary unary -> columnNames(unary.input());
    };
  }
}
