package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.QueryNode;
import io.teraleaf.sql.ast.QueryNode.JoinKind;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.OuterRefs;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Joins two relations. The one that an outer join preserves comes first in the plan. */
final class JoinBinder {
  private static final String FROM_CLAUSE = "from clause";

  private final BindingContext context;
  private final boolean literalsAsParameters;
  private final JoinKind kind;
  private final Relation first;
  private final Relation second;
  private final OuterQuery firstAsOuter;
  private final List<Scope.Field> fields;
  private final List<Integer> firstVisible;
  private final List<Integer> secondVisible;

  JoinBinder(
      BindingContext context,
      boolean literalsAsParameters,
      JoinKind kind,
      Relation first,
      Relation second,
      OuterQuery firstAsOuter) {
    this.context = context;
    this.literalsAsParameters = literalsAsParameters;
    this.kind = kind;
    this.first = first;
    this.second = second;
    this.firstAsOuter = firstAsOuter;
    int width = first.scope().fields().size();
    fields =
        Stream.concat(
                first.scope().fields().stream()
                    .map(field -> kind == JoinKind.FULL ? field.joined(0, true) : field),
                second.scope().fields().stream().map(field -> field.joined(width, isOuter())))
            .toList();
    firstVisible = first.scope().visible();
    secondVisible = second.scope().visible().stream().map(field -> field + width).toList();
  }

  private boolean isOuter() {
    return kind != JoinKind.INNER;
  }

  Relation bind(QueryNode.Match match) {
    return switch (match) {
      case QueryNode.On(ExpressionNode condition) -> on(condition);
      case QueryNode.Using(List<String> columns) -> using(columns);
      case QueryNode.Natural _ ->
          using(
              firstVisible.stream()
                  .filter(this::isStarred)
                  .map(this::nameOf)
                  .filter(name -> named(secondVisible, name).stream().anyMatch(this::isStarred))
                  .toList());
    };
  }

  private Relation on(ExpressionNode node) {
    List<Integer> asWritten =
        kind == JoinKind.RIGHT
            ? Lists.concat(secondVisible, firstVisible)
            : Lists.concat(firstVisible, secondVisible);
    Scope scope = new Scope(fields, asWritten, first.scope().outer());
    Expression condition =
        new ExpressionBinder(context, scope, name -> scope.resolve(name, "on clause"))
            .withLiteralsAsParameters(literalsAsParameters)
            .bindCondition(node);
    if (SharedValues.occurIn(condition)) {
      throw SqlException.notSupported("a random operand of BETWEEN, IN or CASE in an ON clause");
    }
    return joined(scope, Plans.conjuncts(condition));
  }

  /** The paired columns come first, in the order and with the values of the first relation. */
  private Relation using(List<String> names) {
    SortedMap<Integer, Integer> pairsByPlace = new TreeMap<>();
    for (String name : names) {
      pairsByPlace.put(firstVisible.indexOf(only(firstVisible, name)), only(secondVisible, name));
    }
    Set<Integer> visible = new LinkedHashSet<>();
    List<Expression> conditions = new ArrayList<>();
    List<Scope.Field> shown = new ArrayList<>(fields);
    pairsByPlace.forEach((place, other) -> {
      int field = firstVisible.get(place);
      visible.add(field);
      Scope.Field paired = fields.get(field);
      shown.set(
          field,
          new Scope.Field(paired.database(), paired.table(), paired.column(), paired.value()));
      conditions.add(
          context.counted(
              Coercions.compare(
                  ComparisonOperator.EQUAL, fields.get(field).value(), fields.get(other).value())));
    });
    visible.addAll(firstVisible);
    visible.addAll(secondVisible);
    pairsByPlace.values().forEach(visible::remove);
    Relation joined =
        joined(
            new Scope(List.copyOf(shown), List.copyOf(visible), first.scope().outer()),
            List.copyOf(conditions));
    return kind == JoinKind.FULL
        ? withMergedPairs(joined, List.copyOf(pairsByPlace.values()))
        : joined;
  }

  /** In a full join, either of two paired columns may be missing, so a new one stands for both. */
  private Relation withMergedPairs(Relation joined, List<Integer> partners) {
    List<Expression> outputs = new ArrayList<>(Plans.columnsOf(joined.plan()));
    List<Scope.Field> all = new ArrayList<>(fields);
    List<Integer> visible = new ArrayList<>(joined.scope().visible());
    for (int pair = 0; pair < partners.size(); pair++) {
      Scope.Field own = fields.get(visible.get(pair));
      Expression merged =
          context.call("coalesce", List.of(own.value(), fields.get(partners.get(pair)).value()));
      visible.set(pair, all.size());
      all.add(
          new Scope.Field(
              null,
              "",
              ResultColumn.of(own.column().name(), merged.type()),
              new ColumnRef(all.size(), merged.type())));
      outputs.add(merged);
    }
    return new Relation(
        new Plan.Project(joined.plan(), List.copyOf(outputs)),
        new Scope(List.copyOf(all), List.copyOf(visible), joined.scope().outer()),
        joined.locked());
  }

  private int only(List<Integer> side, String name) {
    List<Integer> named = named(side, name);
    if (named.size() != 1) {
      throw named.isEmpty()
          ? Scope.unknownColumn(name, FROM_CLAUSE)
          : Scope.ambiguousColumn(name, FROM_CLAUSE);
    }
    return named.getFirst();
  }

  private List<Integer> named(List<Integer> side, String name) {
    return side.stream().filter(field -> nameOf(field).equalsIgnoreCase(name)).toList();
  }

  private boolean isStarred(int field) {
    return fields.get(field).starred();
  }

  private String nameOf(int field) {
    return fields.get(field).column().name();
  }

  private Relation joined(Scope scope, List<Expression> conditions) {
    int width = first.scope().fields().size();
    List<Plan.Locked> secondLocked =
        second.locked().stream().map(locked -> locked.at(locked.column() + width)).toList();
    return new Relation(plan(conditions), scope, Lists.concat(first.locked(), secondLocked));
  }

  private Plan plan(List<Expression> conditions) {
    var planned =
        switch (kind) {
          case INNER -> io.teraleaf.sql.plan.JoinKind.INNER;
          case LEFT, RIGHT -> io.teraleaf.sql.plan.JoinKind.LEFT;
          case FULL -> io.teraleaf.sql.plan.JoinKind.FULL;
        };
    OuterQuery.Closed lateral = firstAsOuter.close(second.plan());
    if (lateral.values().isEmpty()) {
      return new Plan.Join(first.plan(), second.plan(), conditions, planned);
    }
    int correlation = context.newNumber();
    Plan subquery =
        OuterRefs.replace(
            lateral.plan(),
            lateral.correlation(),
            value -> OuterRefs.fromInside(lateral.values().get(value.column()), correlation));
    if (lateral.values().stream().allMatch(value -> value.inputColumns().isEmpty())) {
      return new Plan.Join(first.plan(), subquery, conditions, planned);
    }
    return isOuter()
        ? Applies.perLeftRow(first.plan(), subquery, conditions, correlation)
        : Plans.filtered(
            new Plan.Apply(first.plan(), subquery, correlation, planned, List.of()), conditions);
  }
}
