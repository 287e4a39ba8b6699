package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.ExpressionSizes;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Adjacent joins as a list of inputs and the conditions on them, from which they may be put
 * together in any order. Expressions refer to the columns of all members, each at its offset.
 *
 * <p>The left input of every kind of join but FULL is opened up too. The right input of a kind
 * other than INNER is a member that brings its own conditions, and is attached to any set of
 * members that has all that those read.
 */
final class JoinRegion {
  /** A set of members fits a long. Joins beyond that are left within a member. */
  static final int MAX_MEMBERS = Long.SIZE;

  /** How many times larger the projections that are opened up may make an expression. */
  private static final int MAX_GROWTH = 64;

  /** The mark of a MARK join follows the member's columns. */
  record Member(
      Plan plan,
      int offset,
      int width,
      JoinKind kind,
      List<Expression> conditions,
      List<Expression> test) {
    boolean isAttached() {
      return kind != JoinKind.INNER;
    }

    boolean has(int column) {
      return column >= offset && column <= offset + width;
    }

    boolean covers(Expression expression) {
      return Conditions.readsOnly(expression, this::has);
    }

    boolean isReadBy(Expression expression) {
      return Conditions.reads(expression, this::has);
    }

    int mark() {
      return offset + width;
    }

    List<Expression> columns() {
      return Expressions.shifted(Plans.columnsOf(plan), offset);
    }

    /** The same expressions over the member's plan. */
    List<Expression> own(List<Expression> expressions) {
      return Expressions.shifted(expressions, -offset);
    }

    Member with(Plan newPlan) {
      return new Member(newPlan, offset, width, kind, conditions, test);
    }

    Member with(JoinKind newKind, List<Expression> newConditions, List<Expression> newTest) {
      return new Member(plan, offset, width, newKind, newConditions, newTest);
    }
  }

  /** In an order in which they can be joined; the first is not attached. */
  final List<Member> members = new ArrayList<>();

  /** Those that hold for every row of the region. */
  final List<Expression> conditions = new ArrayList<>();

  private List<Expression> outputs;
  private int room = MAX_MEMBERS - 1;
  private int nextColumn;

  JoinRegion(Plan top) {
    outputs = open(top, 1);
  }

  /** Whether a plan is joins, perhaps under filters and projections, that can be reordered. */
  static boolean startsAt(Plan plan) {
    return switch (plan) {
      case Plan.Join join -> join.kind() != JoinKind.FULL && isDeterministic(join);
      case Plan.Filter _, Plan.Project _ ->
          startsAt(((Plan.Unary) plan).input()) && isDeterministic(plan);
      default -> false;
    };
  }

  private static boolean isDeterministic(Plan operator) {
    return Expressions.areDeterministic(Plans.ownExpressions(operator));
  }

  List<Expression> outputs() {
    return outputs;
  }

  /** Makes an attached member an inner one, whose own joins become part of the region. */
  void makeInner(int index) {
    Member member = members.get(index);
    List<Member> later = List.copyOf(members.subList(index + 1, members.size()));
    members.subList(index, members.size()).clear();
    conditions.addAll(member.conditions);
    List<Expression> columns = open(member.plan, MAX_GROWTH);
    members.addAll(later);
    replace(column ->
        member.has(column.index()) ? columns.get(column.index() - member.offset) : column);
  }

  /** Replaces the columns in all of the region's expressions. */
  void replace(Function<Expression.ColumnRef, Expression> replacement) {
    UnaryOperator<List<Expression>> inAll =
        expressions -> expressions.stream().map(each -> each.mapColumns(replacement)).toList();
    conditions.replaceAll(condition -> condition.mapColumns(replacement));
    members.replaceAll(
        each -> each.with(each.kind, inAll.apply(each.conditions), inAll.apply(each.test)));
    outputs = inAll.apply(outputs);
  }

  /** Adds a plan's members and conditions, and gives its columns. */
  private List<Expression> open(Plan plan, long growth) {
    if (room > 0 && startsAt(plan)) {
      switch (plan) {
        case Plan.Join join -> {
          room--;
          return open(join, growth);
        }
        case Plan.Filter filter -> {
          List<Expression> columns = open(filter.input(), growth);
          addConditions(List.of(filter.condition()), columns);
          return columns;
        }
        case Plan.Project project when growth * largest(project) <= MAX_GROWTH -> {
          return Expressions.inlined(
              project.outputs(), open(project.input(), growth * largest(project)));
        }
        default -> {}
      }
    }
    return add(plan, JoinKind.INNER).columns();
  }

  private List<Expression> open(Plan.Join join, long growth) {
    List<Expression> left = open(join.left(), growth);
    if (join.kind() == JoinKind.INNER) {
      List<Expression> both = Expressions.concat(left, open(join.right(), growth));
      addConditions(join.conditions(), both);
      return both;
    }
    Member right = add(join.right(), join.kind());
    List<Expression> both = Expressions.concat(left, right.columns());
    members.set(
        members.size() - 1,
        right.with(
            join.kind(),
            Expressions.inlined(join.conditions(), both),
            Expressions.inlined(join.test(), both)));
    return join.kind()
        .columns(left, right.columns(), new Expression.ColumnRef(right.mark(), SqlType.BOOLEAN));
  }

  private void addConditions(List<Expression> added, List<Expression> columns) {
    Expressions.inlined(added, columns).forEach(each -> conditions.addAll(Plans.conjuncts(each)));
  }

  private static long largest(Plan.Project project) {
    ExpressionSizes sizes = new ExpressionSizes();
    return project.outputs().stream().mapToLong(sizes::nodes).max().orElse(1);
  }

  private Member add(Plan plan, JoinKind kind) {
    Member member = new Member(plan, nextColumn, Plans.width(plan), kind, List.of(), List.of());
    nextColumn += member.width + 1;
    members.add(member);
    return member;
  }
}
