package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Filter;
import io.teraleaf.sql.plan.Plan.Join;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Replaces each bound join with hash joins, and takes every condition as far down as it may go. */
final class JoinPlanner {
  /** An input of joins, and the first of its columns among those of all their inputs. */
  private record Member(Plan plan, int offset, int width) {
    Member(Plan plan, int offset) {
      this(plan, offset, plan.types().size());
    }

    boolean has(int column) {
      return column >= offset && column < offset + width;
    }

    boolean covers(Expression condition) {
      return condition.inputColumns().stream().allMatch(this::has);
    }
  }

  private final Estimates estimates;

  JoinPlanner(Estimates estimates) {
    this.estimates = estimates;
  }

  /** The plan must have been simplified, so that its filters lie directly on its joins. */
  Plan plan(Plan plan) {
    return switch (plan) {
      case Filter(Join join, Expression condition) -> joined(join, Plans.conjuncts(condition));
      case Join join -> joined(join, List.of());
      default -> Plans.mapInputs(plan, this::plan);
    };
  }

  private Plan planned(Member member, List<Expression> conditions) {
    List<Expression> own =
        conditions.stream().map(each -> Plans.shifted(each, -member.offset)).toList();
    return plan(Optimizer.simplify(Plans.filtered(member.plan, own)));
  }

  private Plan joined(Join join, List<Expression> above) {
    return isOuter(join, 0, above) ? outer(join, above) : inner(join, above);
  }

  /** An outer join is an inner one if the rows that it would add are filtered out. */
  private static boolean isOuter(Join join, int offset, List<Expression> above) {
    if (join.kind() == JoinKind.INNER) {
      return false;
    }
    Member right = new Member(join.right(), offset + join.left().types().size());
    return above.stream().noneMatch(condition -> Conditions.rejectsNulls(condition, right::has));
  }

  private Plan inner(Join join, List<Expression> above) {
    List<Member> members = new ArrayList<>();
    List<Expression> conditions = new ArrayList<>(above);
    flatten(join, 0, members, conditions);
    List<Expression> random = take(conditions, condition -> !condition.isDeterministic());
    List<Expression> open = Conditions.withImplied(conditions);
    List<Plan> inputs = new ArrayList<>();
    for (Member member : members) {
      inputs.add(planned(member, take(open, member::covers)));
    }
    return Plans.filtered(new JoinOrder(inputs, open, estimates).inner(), random);
  }

  /** Lists the inputs and conditions of adjacent inner joins, which may be done in any order. */
  private static void flatten(
      Plan plan, int offset, List<Member> members, List<Expression> conditions) {
    if (plan instanceof Join join && !isOuter(join, offset, conditions)) {
      join.conditions().forEach(condition -> conditions.add(Plans.shifted(condition, offset)));
      flatten(join.left(), offset, members, conditions);
      flatten(join.right(), offset + join.left().types().size(), members, conditions);
    } else {
      members.add(new Member(plan, offset));
    }
  }

  private Plan outer(Join join, List<Expression> above) {
    Member left = new Member(join.left(), 0);
    Member right = new Member(join.right(), left.width);
    List<Expression> after = new ArrayList<>(above);
    List<Expression> ofLeft = take(after, each -> each.isDeterministic() && left.covers(each));
    List<Expression> between = new ArrayList<>(join.conditions());
    // These hold for every pair, so what follows for the right side may be tested there.
    List<Expression> implied =
        Conditions.withImplied(
            Stream.concat(between.stream().filter(Expression::isDeterministic), ofLeft.stream())
                .toList());
    List<Expression> ofRight = take(implied, right::covers);
    between.removeAll(ofRight);
    implied.removeIf(each -> left.covers(each) || between.contains(each));
    between.addAll(implied);
    List<Plan> inputs = List.of(planned(left, ofLeft), planned(right, ofRight));
    return Plans.filtered(new JoinOrder(inputs, between, estimates).outer(), after);
  }

  /** Removes the conditions that pass a test, and gives them. */
  private static List<Expression> take(List<Expression> conditions, Predicate<Expression> test) {
    List<Expression> taken = conditions.stream().filter(test).toList();
    conditions.removeIf(test);
    return taken;
  }
}
