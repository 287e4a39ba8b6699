package io.teraleaf.sql.binder;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.ColumnName;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Limit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds what one query does to its rows: the select list, GROUP BY, HAVING and ORDER BY. */
final class ResultBinder {
  private static final String GROUP_CLAUSE = "group statement";
  static final String ORDER_CLAUSE = "order clause";

  private final BindingContext context;
  private final Scope scope;
  private final QueryNode query;
  private final SelectList selected;
  private final Aggregates aggregates;
  private final Windows windows;

  ResultBinder(BindingContext context, Scope scope, QueryNode query) {
    this.context = context;
    this.scope = scope;
    this.query = query;
    selected = new SelectList(context, scope);
    aggregates =
        new Aggregates(context, scope, selected.columnsThenItems("field list"), query.windows());
    windows = aggregates.windows();
  }

  /** Binds the result of {@code rows}, which have passed {@code rowConditions}. */
  QueryBinder.Bound bind(Plan rows, List<Expression> rowConditions, List<Plan.Locked> locked) {
    SelectList.checkWidth(Math.max(query.groupBy().size(), query.orderBy().size()));
    selected.bind(query.items(), aggregates);
    windows.checkNamed();
    List<Expression> writtenKeys =
        windows.refusing(
            Windows::misplaced, () -> query.groupBy().stream().map(this::groupKey).toList());
    List<Expression> keys = writtenKeys.stream().distinct().toList();
    Rollup rollup = query.rollup() ? new Rollup(writtenKeys) : null;
    HavingNames havingNames = new HavingNames(scope, selected, keys);
    List<Expression> having =
        query.having() == null
            ? List.of()
            : List.of(
                windows.forbiddenIn(
                    () -> binder(havingNames).bindCondition(requireNonNull(query.having()))));
    boolean grouped = !keys.isEmpty() || aggregates.areUsed();
    List<Expression> order = orderKeys(grouped);
    List<Expression> outputs = selected.values();
    // Groups differ in their keys already.
    boolean distinct =
        query.distinct() && !(grouped && rollup == null && outputs.containsAll(keys));
    boolean onlyFull = context.session().sqlMode().has(SqlMode.Flag.ONLY_FULL_GROUP_BY);
    if (distinct && onlyFull) {
      checkOrderIsSelected(order, outputs);
    }
    // A row that stands for many has no id, so all of the rows behind it are locked first.
    boolean merges = grouped || distinct || windows.areUsed();
    Plan source = merges && !locked.isEmpty() ? new Plan.Lock(rows, locked, Long.MAX_VALUE) : rows;
    Output output;
    if (grouped) {
      Grouping grouping = new Grouping(scope, keys, rollup, aggregates, source, rowConditions);
      Averages averages = new Averages(context);
      outputs = averages.resolve(grouping.lift(outputs, "SELECT list", onlyFull));
      having =
          averages.resolve(
              having.stream().map(each -> grouping.liftHaving(each, onlyFull)).toList());
      order =
          averages.resolve(
              grouping.lift(keys.isEmpty() ? List.of() : order, "ORDER BY clause", onlyFull));
      if (rollup != null && order.isEmpty() && !distinct) {
        order = rollup.order();
      }
      output = new Output(grouping.plan(), outputs, order);
    } else {
      havingNames.requireAllSelected();
      having = perRow(having);
      output = new Output(source, perRow(outputs), perRow(order));
    }
    output = windows.place(output.having(having));
    Plan plan =
        merges || locked.isEmpty()
            ? (distinct ? output.distinct() : output).sorted(query.orderBy())
            : output.sortedAndLocked(query.orderBy(), locked, query.limit());
    if (query.limit() != null) {
      plan = new Limit(plan, query.limit().offset(), query.limit().count());
    }
    boolean mayLackRows = grouped && (keys.isEmpty() || rollup != null);
    return new QueryBinder.Bound(
        plan, selected.items().stream().map(item -> resultColumn(item, mayLackRows)).toList());
  }

  private ExpressionBinder binder(Names names) {
    return new ExpressionBinder(context, scope, names).withAggregates(aggregates);
  }

  private List<Expression> perRow(List<Expression> expressions) {
    return expressions.stream().map(aggregates::withoutAnyValues).toList();
  }

  private Expression groupKey(ExpressionNode node) {
    Expression key =
        selected
            .byOrdinal(node, GROUP_CLAUSE)
            .map(item -> context.counted(item.value()))
            .orElseGet(() -> binder(selected.columnsThenItems(GROUP_CLAUSE)).bind(node));
    if (aggregates.occurIn(key)) {
      throw selected.items().stream()
          .filter(item -> item.value().equals(key))
          .findFirst()
          .map(item ->
              new SqlException(ErrorCode.CANNOT_GROUP_ON, "Can't group on '" + item.name() + "'"))
          .orElseGet(Aggregates::misplaced);
    }
    return key;
  }

  private List<Expression> orderKeys(boolean grouped) {
    List<Expression> keys = new ArrayList<>();
    for (QueryNode.Ordering ordering : query.orderBy()) {
      ExpressionNode node = ordering.key();
      Optional<SelectList.Item> item =
          node instanceof ColumnName name
              ? selected.byName(name, ORDER_CLAUSE)
              : selected.byOrdinal(node, ORDER_CLAUSE);
      keys.add(
          item.isPresent()
              ? context.counted(item.get().value())
              : binder(selected.columnsThenItems(ORDER_CLAUSE)).bind(node));
      if (!grouped && aggregates.areUsed()) {
        throw new SqlException(
            ErrorCode.AGGREGATE_IN_PLAIN_ORDER,
            "Expression #%s of ORDER BY contains aggregate function and applies to the result of a non-aggregated query"
                .formatted(keys.size()));
      }
    }
    return keys;
  }

  private void checkOrderIsSelected(List<Expression> order, List<Expression> outputs) {
    for (int index = 0; index < order.size(); index++) {
      int number = index + 1;
      Expression _ =
          Grouping.replace(
              order.get(index),
              outputs,
              column -> {
                throw notSelected(number, column);
              });
    }
  }

  private SqlException notSelected(int number, ColumnRef column) {
    String message =
        "Expression #%s of ORDER BY clause is not in SELECT list, %s; this is incompatible with DISTINCT";
    return aggregates.callIndex(column) >= 0
        ? new SqlException(
            ErrorCode.AGGREGATE_NOT_IN_DISTINCT,
            message.formatted(number, "contains aggregate function"))
        : new SqlException(
            ErrorCode.ORDER_NOT_IN_DISTINCT,
            message.formatted(
                number,
                "references column '"
                    + scope.fields().get(column.index()).fullName()
                    + "' which is not in SELECT list"));
  }

  private ResultColumn resultColumn(SelectList.Item item, boolean mayLackRows) {
    Expression value = item.value();
    Scope.Field field = item.field();
    boolean neverNull =
        field == null
            ? aggregates.isCount(value)
                || windows.isNeverNull(value)
                || (value instanceof Literal && scope.isNeverNull(value) && !query.rollup())
            : !field.column().nullable() && !mayLackRows;
    return new ResultColumn(
        item.name(), value.type(), !neverNull, field == null ? null : field.column().origin());
  }
}
