package io.teraleaf.sql.binder;

import io.teraleaf.core.collect.Lists;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which columns of a bound plan settle others: rows that agree on the first agree on the rest. */
final class Dependencies {
  private record Rule(List<Integer> given, List<Integer> settled) {
    Rule shifted(int distance) {
      return new Rule(
          given.stream().map(column -> column + distance).toList(),
          settled.stream().map(column -> column + distance).toList());
    }

    Rule needing(List<Integer> more) {
      return new Rule(Lists.concat(given, more), settled);
    }
  }

  private Dependencies() {}

  /** The given columns and all that they settle. */
  static Set<Integer> closure(Plan plan, Collection<Integer> given) {
    return closure(rules(plan, Set.of()), given);
  }

  private static Set<Integer> closure(List<Rule> rules, Collection<Integer> given) {
    Set<Integer> known = new HashSet<>(given);
    for (boolean grew = true; grew; ) {
      grew = false;
      for (Rule rule : rules) {
        grew |= known.containsAll(rule.given) && known.addAll(rule.settled);
      }
    }
    return known;
  }

  /** The rules among those of its rows that have no NULL in the {@code present} columns. */
  private static List<Rule> rules(Plan plan, Set<Integer> present) {
    return switch (plan) {
      case Plan.Scan scan -> ofKeys(scan.table(), present);
      case Plan.Filter filter -> {
        List<Expression> conditions = Plans.conjuncts(filter.condition());
        yield Stream.concat(
                rules(filter.input(), withTested(present, conditions)).stream(),
                ofEqualities(conditions))
            .toList();
      }
      case Plan.Join join ->
          switch (join.kind()) {
            case INNER, LEFT -> ofJoin(join, present);
            case FULL -> List.of();
            default -> rules(join.left(), present);
          };
      case Plan.Apply apply -> rules(apply.input(), present);
      case Plan.Project project -> ofProjection(project, present);
      case Plan.Aggregate aggregate ->
          List.of(new Rule(first(aggregate.keys().size()), first(plan.types().size())));
      case Plan.Expand _ -> List.of();
      case Plan.Unary unary -> rules(unary.input(), present);
      default -> List.of();
    };
  }

  /** Adds the columns that cannot be NULL where the conditions hold. */
  private static Set<Integer> withTested(Set<Integer> present, List<Expression> conditions) {
    Set<Integer> all = new HashSet<>(present);
    for (Expression condition : conditions) {
      List<Expression> tested =
          switch (condition) {
            case Expression.Comparison comparison
                when comparison.operator() != ComparisonOperator.NULL_SAFE_EQUAL ->
                comparison.children();
            case Expression.InList in -> List.of(in.operand());
            case Expression.Not(Expression.IsNull(Expression operand)) -> List.of(operand);
            case Expression.Call call when call.function().equals("like") -> call.arguments();
            default -> List.of();
          };
      tested.forEach(operand -> all.add(column(operand)));
    }
    return all;
  }

  /** Any number of rows may have a NULL in a unique key. */
  private static List<Rule> ofKeys(TableSchema table, Set<Integer> present) {
    return table.indexes().stream()
        .filter(IndexSchema::isUnique)
        .map(IndexSchema::columns)
        .filter(key ->
            key.stream()
                .allMatch(
                    column -> present.contains(column) || !table.columns().get(column).nullable()))
        .map(key -> new Rule(key, first(table.columns().size())))
        .toList();
  }

  private static List<Rule> ofJoin(Plan.Join join, Set<Integer> present) {
    int width = join.left().types().size();
    Set<Integer> inPairs = withTested(present, join.conditions());
    Set<Integer> onRight =
        inPairs.stream().map(column -> column - width).collect(Collectors.toSet());
    Stream<Rule> left =
        rules(join.left(), join.kind() == JoinKind.INNER ? inPairs : present).stream();
    Stream<Rule> right = rules(join.right(), onRight).stream().map(rule -> rule.shifted(width));
    Stream<Rule> across = ofEqualities(join.conditions());
    if (join.kind() != JoinKind.INNER) {
      // Whether a row gets a partner or NULLs depends on all that the conditions read from it.
      List<Integer> deciding =
          new Expression.And(join.conditions())
              .inputColumns().stream().filter(column -> column < width).toList();
      right = join.right() instanceof Plan.Scan ? right : right.map(rule -> rule.needing(deciding));
      across =
          across
              .filter(rule -> rule.settled.getFirst() >= width)
              .map(rule -> rule.needing(deciding));
    }
    return Stream.concat(left, Stream.concat(right, across)).toList();
  }

  private static List<Rule> ofProjection(Plan.Project project, Set<Integer> present) {
    List<Expression> outputs = project.outputs();
    List<Integer> sources = outputs.stream().map(Dependencies::column).toList();
    Set<Integer> presentBelow =
        first(outputs.size()).stream()
            .filter(present::contains)
            .map(sources::get)
            .collect(Collectors.toSet());
    List<Rule> below = rules(project.input(), presentBelow);
    List<Rule> rules = new ArrayList<>();
    for (int output = 0; output < outputs.size(); output++) {
      List<Integer> read = outputs.get(output).inputColumns();
      if (outputs.get(output).isDeterministic() && sources.containsAll(read)) {
        List<Integer> given = read.stream().map(sources::indexOf).toList();
        if (!given.contains(output)) {
          rules.add(new Rule(given, List.of(output)));
        }
      }
    }
    for (List<Integer> given : below.stream().map(Rule::given).distinct().toList()) {
      if (sources.containsAll(given)) {
        Set<Integer> known = closure(below, given);
        rules.add(
            new Rule(
                given.stream().map(sources::indexOf).toList(),
                first(outputs.size()).stream()
                    .filter(output -> outputs.get(output).isDeterministic())
                    .filter(output -> known.containsAll(outputs.get(output).inputColumns()))
                    .toList()));
      }
    }
    return rules;
  }

  private static Stream<Rule> ofEqualities(List<Expression> conditions) {
    List<Rule> rules = new ArrayList<>();
    for (Expression condition : conditions) {
      if (condition instanceof Expression.Comparison(var operator, var left, var right)
          && operator == ComparisonOperator.EQUAL) {
        addEquality(rules, left, right);
        addEquality(rules, right, left);
      }
    }
    return rules.stream();
  }

  private static void addEquality(List<Rule> rules, Expression side, Expression other) {
    if (column(side) >= 0 && (column(other) >= 0 || other.isConstant())) {
      rules.add(new Rule(other.inputColumns(), List.of(column(side))));
    }
  }

  /** The column that an expression repeats, or -1. */
  private static int column(Expression expression) {
    return Grouping.uncast(expression) instanceof ColumnRef column ? column.index() : -1;
  }

  private static List<Integer> first(int count) {
    return Lists.positions(count);
  }
}
