package io.teraleaf.sql.optimizer;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Determinants;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.analysis.Nullability;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.optimizer.JoinRegion.Member;
import io.teraleaf.sql.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;

/** Gives each attached member of a region the simplest kind of join that has the same result. */
final class JoinKinds {
  private final JoinRegion region;

  private JoinKinds(JoinRegion region) {
    this.region = region;
  }

  static void simplify(JoinRegion region) {
    JoinKinds kinds = new JoinKinds(region);
    // A change adds conditions, which may allow another in a member before it.
    int index = region.members.size() - 1;
    while (index > 0) {
      index = kinds.simplify(index) ? region.members.size() - 1 : index - 1;
    }
  }

  private boolean simplify(int index) {
    Member member = region.members.get(index);
    return switch (member.kind()) {
      case LEFT -> leftToInner(index, member) || leftToAnti(index, member);
      case SINGLE -> singleToLeft(index, member);
      case MARK -> testToConditions(index, member) || markToFilter(index, member);
      default -> false;
    };
  }

  /** The rows that it would add are filtered out. */
  private boolean leftToInner(int index, Member member) {
    boolean rejected =
        Conditions.rejectNulls(region.conditions, member::has)
            || region.members.stream()
                .anyMatch(other ->
                    other.kind() == JoinKind.SEMI
                        && Conditions.rejectNulls(other.conditions(), member::has));
    if (rejected) {
      region.makeInner(index);
    }
    return rejected;
  }

  /** Only the rows that it would add pass an IS NULL. */
  private boolean leftToAnti(int index, Member member) {
    for (Expression condition : region.conditions) {
      if (condition instanceof Expression.IsNull(Expression.ColumnRef tested)
          && member.has(tested.index())
          && isNeverNullInPairs(tested.index(), member)) {
        region.conditions.remove(condition);
        region.replace(
            column -> member.has(column.index()) ? Expressions.nullOf(column.type()) : column);
        region.members.set(index, member.with(JoinKind.ANTI, member.conditions(), List.of()));
        return true;
      }
    }
    return false;
  }

  /** No row can have a second partner. */
  private boolean singleToLeft(int index, Member member) {
    List<Expression> keys =
        member.conditions().stream()
            .flatMap(each ->
                Conditions.equality(each, member::covers, side -> !member.isReadBy(side)).stream())
            .map(Conditions.Equality::first)
            .toList();
    boolean unique = new Determinants(member.plan()).areUnique(member.own(keys));
    if (unique) {
      region.members.set(index, member.with(JoinKind.LEFT, member.conditions(), List.of()));
    }
    return unique;
  }

  /** A term that is never unknown only picks the partners. */
  private boolean testToConditions(int index, Member member) {
    List<Expression> conditions = new ArrayList<>(member.conditions());
    List<Expression> test = new ArrayList<>();
    for (Expression term : member.test()) {
      boolean known = Nullability.isNeverNull(term, column -> isNeverNullInPairs(column, member));
      (known ? conditions : test).add(term);
    }
    region.members.set(
        index, member.with(JoinKind.MARK, List.copyOf(conditions), List.copyOf(test)));
    return test.size() < member.test().size();
  }

  /** The mark must be true, or must be false and cannot be unknown. */
  private boolean markToFilter(int index, Member member) {
    Expression mark = new Expression.ColumnRef(member.mark(), SqlType.BOOLEAN);
    Expression unmarked = new Expression.Not(mark);
    boolean semi = region.conditions.removeAll(List.of(mark, new Expression.Not(unmarked)));
    if (!semi && !(member.test().isEmpty() && region.conditions.remove(unmarked))) {
      return false;
    }
    region.members.set(
        index,
        member.with(
            semi ? JoinKind.SEMI : JoinKind.ANTI,
            Expressions.concat(member.conditions(), member.test()),
            List.of()));
    Expression value = semi ? Expressions.TRUE : Expressions.FALSE;
    region.replace(column -> column.equals(mark) ? value : column);
    return true;
  }

  /** In the pairs that pass the conditions of an attached member. */
  private boolean isNeverNullInPairs(int column, Member attached) {
    if (Conditions.rejectNulls(attached.conditions(), each -> each == column)) {
      return true;
    }
    if (attached.has(column)) {
      return Nullability.isNeverNull(attached.plan(), column - attached.offset());
    }
    return Conditions.rejectNulls(region.conditions, each -> each == column)
        || region.members.stream()
            .anyMatch(owner ->
                owner.has(column)
                    && !owner.isAttached()
                    && Nullability.isNeverNull(owner.plan(), column - owner.offset()));
  }
}
