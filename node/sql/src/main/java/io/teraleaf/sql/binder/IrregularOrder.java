package io.teraleaf.sql.binder;

import io.teraleaf.core.convert.IrregularDates;
import io.teraleaf.core.order.SortColumn;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.DateOrdering;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.plan.AggregateCall;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Aggregate;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plan.Scan;
import io.teraleaf.sql.plan.Plan.Sort;
import io.teraleaf.sql.plan.Plan.TopN;
import io.teraleaf.sql.plan.Plan.Window;
import io.teraleaf.sql.plan.Plans;
import io.teraleaf.sql.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Makes the plans of one statement order {@link IrregularDates} rightly, if they can meet any. */
final class IrregularOrder {
  /** It stays set, since a later plan may read the result of an earlier one. */
  private boolean ranks;

  Plan apply(Plan bound, SqlMode mode) {
    ranks |=
        Plans.contains(
            bound,
            part ->
                part instanceof Scan(TableSchema table, _, _)
                    && (table.options().hasIrregularDates() || IrregularDates.areDefaultIn(table)));
    return ranks || mode.allowsIrregularDates()
        ? rewrite(bound, DateOrdering.forPlan(mode, ranks))
        : bound;
  }

  private Plan rewrite(Plan whole, DateOrdering ordering) {
    Plan plan =
        Plans.mapOwnExpressions(
            Plans.mapInputs(whole, input -> rewrite(input, ordering)), ordering::rewrite);
    if (!ranks) {
      return plan;
    }
    return switch (plan) {
      case Sort(Plan input, List<SortColumn> keys) -> sorted(input, keys, Sort::new);
      case TopN(Plan input, List<SortColumn> keys, long count) ->
          sorted(input, keys, (ranked, order) -> new TopN(ranked, order, count));
      case Aggregate aggregate ->
          withTypes(
              plan.types(),
              new Aggregate(
                  aggregate.input(),
                  aggregate.keys(),
                  aggregate.calls().stream().map(IrregularOrder::ranked).toList()));
      case Window window -> withTypes(plan.types(), window(window));
      default -> plan;
    };
  }

  private static Plan sorted(
      Plan input, List<SortColumn> keys, BiFunction<Plan, List<SortColumn>, Plan> operator) {
    return ordered(input, keys, DateOrdering::rank, operator);
  }

  /** Runs an operator on further columns in place of the dates among its keys, and drops those. */
  private static Plan ordered(
      Plan input,
      List<SortColumn> keys,
      UnaryOperator<Expression> standIn,
      BiFunction<Plan, List<SortColumn>, Plan> operator) {
    List<Expression> columns = new ArrayList<>(Plans.columnsOf(input));
    int width = columns.size();
    List<SortColumn> order = new ArrayList<>();
    for (SortColumn key : keys) {
      Expression value = columns.get(key.column());
      boolean isDate = IrregularDates.occurIn(value.type());
      order.add(isDate ? new SortColumn(columns.size(), key.descending()) : key);
      if (isDate) {
        columns.add(standIn.apply(value));
      }
    }
    if (columns.size() == width) {
      return operator.apply(input, keys);
    }
    Plan result = operator.apply(new Project(input, List.copyOf(columns)), List.copyOf(order));
    List<Expression> kept = new ArrayList<>(Plans.columnsOf(result));
    kept.subList(width, columns.size()).clear();
    return new Project(result, List.copyOf(kept));
  }

  private static Plan window(Window window) {
    List<WindowCall> calls = window.calls().stream().map(IrregularOrder::ranked).toList();
    boolean measures =
        calls.stream()
            .map(WindowCall::frame)
            .anyMatch(
                frame -> frame.range() && (frame.start().hasOffset() || frame.end().hasOffset()));
    return ordered(
        window.input(),
        window.order(),
        key ->
            measures
                ? new Call(DateOrdering.REGULAR, List.of(key), key.type(), true)
                : DateOrdering.rank(key),
        (input, order) -> new Window(input, window.partition(), order, calls));
  }

  private static WindowCall ranked(WindowCall call) {
    if (!(call.function() instanceof AggregateCall.Kind kind)) {
      return call;
    }
    List<Expression> own = call.ownArguments();
    AggregateCall ranked = ranked(new AggregateCall(kind, own, false, call.type(), call.options()));
    List<Expression> arguments = new ArrayList<>(ranked.arguments());
    arguments.addAll(call.arguments().subList(own.size(), call.arguments().size()));
    return new WindowCall(
        kind, List.copyOf(arguments), call.frame(), call.options(), ranked.type());
  }

  /** One that picks a date by its order gives that date's rank. */
  private static AggregateCall ranked(AggregateCall call) {
    boolean picks =
        switch (call.kind()) {
          case MIN, MAX, PERCENTILE_DISC -> IrregularDates.occurIn(call.type());
          default -> false;
        };
    List<Expression> arguments = new ArrayList<>(call.arguments());
    arguments
        .subList(picks ? 0 : call.valueCount(), arguments.size())
        .replaceAll(DateOrdering::rank);
    return new AggregateCall(
        call.kind(),
        List.copyOf(arguments),
        call.distinct(),
        picks ? SqlType.BIGINT : call.type(),
        call.options());
  }

  /** Turns ranks back into dates. */
  private static Plan withTypes(List<SqlType> types, Plan plan) {
    if (plan.types().equals(types)) {
      return plan;
    }
    List<Expression> columns = new ArrayList<>();
    for (Expression column : Plans.columnsOf(plan)) {
      SqlType type = types.get(columns.size());
      columns.add(column.type().equals(type) ? column : DateOrdering.ofRank(column, type));
    }
    return new Project(plan, List.copyOf(columns));
  }
}
