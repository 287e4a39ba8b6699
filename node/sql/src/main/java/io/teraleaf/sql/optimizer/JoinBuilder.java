package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.analysis.HashJoins;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.optimizer.JoinRegion.Member;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;

/** Makes the hash joins of a tree of members, each with the conditions that it can first test. */
final class JoinBuilder {
  /** {@code columns} are its columns' places among those of all members. */
  private record Part(Plan plan, List<Integer> columns) {}

  private final JoinGraph graph;

  JoinBuilder(JoinGraph graph) {
    this.graph = graph;
  }

  Plan build(JoinOrder.Tree tree, List<Expression> outputs) {
    Part all = build(tree);
    return new Plan.Project(all.plan, over(all.columns, outputs));
  }

  private Part build(JoinOrder.Tree tree) {
    if (tree.sides().isEmpty()) {
      Member member = member(tree);
      return new Part(member.plan(), Expressions.range(member.offset(), member.mark()));
    }
    JoinOrder.Tree leftTree = tree.sides().getFirst();
    JoinOrder.Tree rightTree = tree.sides().getLast();
    Part left = build(leftTree);
    Part right = build(rightTree);
    List<Integer> both = Expressions.concat(left.columns, right.columns);
    List<Expression> conditions = conditions(leftTree.members(), rightTree.members());
    boolean buildsLeft = JoinOrder.buildsLeft(leftTree, rightTree);
    if (!graph.awaitsAttachment(rightTree.members())) {
      var join = new Plan.Join(left.plan, right.plan, over(both, conditions), JoinKind.INNER);
      return new Part(hashJoin(join, buildsLeft), both);
    }
    Member member = member(rightTree);
    var join =
        new Plan.Join(
            left.plan,
            right.plan,
            over(both, member.conditions()),
            member.kind(),
            over(both, member.test()));
    List<Integer> columns = member.kind().columns(left.columns, right.columns, member.mark());
    return new Part(Plans.filtered(hashJoin(join, buildsLeft), over(columns, conditions)), columns);
  }

  private static Plan hashJoin(Plan.Join join, boolean buildsLeft) {
    return buildsLeft ? HashJoins.of(join).flipped() : HashJoins.of(join);
  }

  private Member member(JoinOrder.Tree leaf) {
    return graph.members().get(Long.numberOfTrailingZeros(leaf.members()));
  }

  /** Of equal values, a key is the largest member's, whose scan gains most from a join's filter. */
  private List<Expression> conditions(long left, long right) {
    List<Expression> conditions = new ArrayList<>();
    for (JoinGraph.EqualValues equal : graph.equalValues()) {
      if ((equal.members() & left) != 0 && (equal.members() & right) != 0) {
        conditions.add(
            new Expression.Comparison(
                ComparisonOperator.EQUAL,
                equal.of(graph.largest(equal.members() & left)),
                equal.of(graph.largest(equal.members() & right))));
      }
    }
    for (JoinGraph.Edge edge : graph.edges()) {
      if (JoinGraph.within(edge.members(), left | right)
          && !JoinGraph.within(edge.members(), left)
          && (graph.awaitsAttachment(right) || !JoinGraph.within(edge.members(), right))) {
        conditions.add(edge.condition());
      }
    }
    return conditions;
  }

  private static List<Expression> over(List<Integer> columns, List<Expression> expressions) {
    return expressions.stream().map(each -> Plans.renumbered(each, columns::indexOf)).toList();
  }
}
