package io.teraleaf.sql.analysis;

import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.RowIds;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * The functional dependencies among the values of a plan that has not been distributed: rows that
 * agree on some values, as GROUP BY compares them, agree on others. Each value has a number. So has
 * the identity of each operator's rows, which is how keys are expressed.
 */
public final class Determinants {
  private record Dependency(List<Integer> from, int to) {}

  /** The numbers of an operator's columns and of its rows. */
  private record Numbers(List<Integer> columns, int row) {}

  private final List<Dependency> dependencies = new ArrayList<>();
  private final Numbers top;
  private int next;

  public Determinants(Plan plan) {
    top = visit(plan);
  }

  /** Whether no two rows agree on these expressions. */
  public boolean areUnique(List<Expression> expressions) {
    return closure(numbersOf(expressions, top)).get(top.row);
  }

  public boolean determine(List<Expression> expressions, Expression other) {
    int number = numberOf(other, top);
    return closure(numbersOf(expressions, top)).get(number);
  }

  private BitSet closure(List<Integer> given) {
    BitSet known = new BitSet();
    given.forEach(known::set);
    for (int before = -1; known.cardinality() > before; ) {
      before = known.cardinality();
      for (Dependency each : dependencies) {
        if (!known.get(each.to) && each.from.stream().allMatch(known::get)) {
          known.set(each.to);
        }
      }
    }
    return known;
  }

  private Numbers visit(Plan plan) {
    return switch (plan) {
      case Plan.Scan scan -> scan(scan);
      case Plan.Filter filter -> {
        Numbers input = visit(filter.input());
        addEqualities(Plans.conjuncts(filter.condition()), input);
        yield input;
      }
      case Plan.Project project -> {
        Numbers input = visit(project.input());
        yield new Numbers(numbersOf(project.outputs(), input), input.row);
      }
      case Plan.Aggregate aggregate -> {
        List<Integer> keys = numbersOf(aggregate.keys(), visit(aggregate.input()));
        Numbers calls = unrelated(aggregate.calls().size());
        add(keys, calls.row);
        keys.forEach(key -> add(List.of(calls.row), key));
        yield new Numbers(Expressions.concat(keys, calls.columns), calls.row);
      }
      case Plan.Sort sort -> visit(sort.input());
      case Plan.TopN first -> limited(visit(first.input()), first.count());
      case Plan.Limit limit -> limited(visit(limit.input()), limit.count());
      case Plan.Values values -> limited(unrelated(values.types().size()), values.rows().size());
      case Plan.Join join when join.kind() != JoinKind.FULL -> join(HashJoins.of(join));
      case Plan.HashJoin join when join.kind() != JoinKind.FULL -> join(HashJoins.leftFirst(join));
      default -> unrelated(Plans.width(plan));
    };
  }

  private Numbers scan(Plan.Scan scan) {
    TableSchema table = scan.table();
    Numbers stored = unrelated(table.columns().size());
    for (IndexSchema index : table.indexes()) {
      if (index.isUnique()
          && index.columns().stream().noneMatch(column -> table.columns().get(column).nullable())) {
        add(index.columns().stream().map(stored.columns::get).toList(), stored.row);
      }
    }
    addEqualities(scan.conditions(), stored);
    return new Numbers(
        scan.columns().stream()
            .map(column -> column == RowIds.COLUMN ? next++ : stored.columns.get(column))
            .toList(),
        stored.row);
  }

  private Numbers limited(Numbers input, long count) {
    if (count <= 1) {
      add(List.of(), input.row);
    }
    return input;
  }

  private Numbers join(Plan.HashJoin join) {
    Numbers left = visit(join.probe());
    List<Integer> leftKeys = numbersOf(HashJoins.probeKeys(join), left);
    Numbers right = unrelated(Plans.width(join.build()));
    int row = left.row;
    if (join.kind().givesRightColumns()) {
      int firstOfRight = dependencies.size();
      right = visit(join.build());
      List<Integer> rightKeys = numbersOf(HashJoins.buildKeys(join), right);
      for (int key = 0; key < leftKeys.size(); key++) {
        add(List.of(leftKeys.get(key)), rightKeys.get(key));
        if (join.kind() == JoinKind.INNER) {
          add(List.of(rightKeys.get(key)), leftKeys.get(key));
        }
      }
      if (join.kind() != JoinKind.INNER) {
        holdOnlyIfMatched(firstOfRight, join.residual().isEmpty() ? leftKeys : List.of(left.row));
      }
      row = next++;
      add(join.kind() == JoinKind.SINGLE ? List.of(left.row) : List.of(left.row, right.row), row);
      add(List.of(row), left.row);
      add(List.of(row), right.row);
    }
    List<Integer> all = new ArrayList<>(left.columns);
    all.addAll(right.columns);
    all.add(next++);
    return new Numbers(join.columns().stream().map(all::get).toList(), row);
  }

  /** After an outer join, what held on its right holds among rows that are matched alike. */
  private void holdOnlyIfMatched(int first, List<Integer> decidingTheMatch) {
    int matched = next++;
    dependencies
        .subList(first, dependencies.size())
        .replaceAll(
            each -> new Dependency(Expressions.concat(each.from, List.of(matched)), each.to));
    add(decidingTheMatch, matched);
  }

  private void addEqualities(List<Expression> conditions, Numbers input) {
    for (Expression condition : conditions) {
      Conditions.equality(condition, Expression.ColumnRef.class::isInstance, Expression::isConstant)
          .ifPresent(equality -> add(List.of(), numberOf(equality.first(), input)));
    }
  }

  private List<Integer> numbersOf(List<Expression> expressions, Numbers input) {
    return expressions.stream().map(expression -> numberOf(expression, input)).toList();
  }

  private int numberOf(Expression expression, Numbers input) {
    if (expression instanceof Expression.ColumnRef column) {
      return input.columns.get(column.index());
    }
    int number = next++;
    add(List.of(input.row), number);
    if (expression.isDeterministic() && Conditions.treatsEqualsAlike(expression)) {
      add(expression.inputColumns().stream().map(input.columns::get).toList(), number);
    }
    return number;
  }

  private Numbers unrelated(int width) {
    Numbers numbers = new Numbers(Expressions.range(next, next + width), next + width);
    next += width + 1;
    numbers.columns.forEach(column -> add(List.of(numbers.row), column));
    return numbers;
  }

  private void add(List<Integer> from, int to) {
    dependencies.add(new Dependency(from, to));
  }
}
