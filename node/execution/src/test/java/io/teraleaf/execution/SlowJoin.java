package io.teraleaf.execution;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.plan.JoinKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Joins by trying every pair of rows. The first column of each side is its row's number. */
final class SlowJoin {
  /** Null stands for unknown. */
  interface Term {
    @Nullable Boolean of(List<Value> left, List<Value> right);
  }

  private final List<List<Value>> left;
  private final List<List<Value>> right;
  private final List<List<List<Value>>> partners = new ArrayList<>();
  private final List<Term> test;

  SlowJoin(
      List<List<Value>> left, List<List<Value>> right, List<Term> conditions, List<Term> test) {
    this.left = left;
    this.right = right;
    this.test = test;
    for (List<Value> row : left) {
      partners.add(
          right.stream()
              .filter(other -> Boolean.TRUE.equals(all(conditions, row, other)))
              .toList());
    }
  }

  static Term comparing(int column, SqlType type, ComparisonOperator operator) {
    return (left, right) -> {
      Value one = left.get(column);
      Value other = right.get(column);
      if (one.isNull() || other.isNull()) {
        return operator == ComparisonOperator.NULL_SAFE_EQUAL ? (Boolean) one.equals(other) : null;
      }
      return operator.holds(Value.compare(one, other, type.collation()));
    };
  }

  private static @Nullable Boolean all(List<Term> terms, List<Value> left, List<Value> right) {
    boolean unknown = false;
    for (Term term : terms) {
      Boolean truth = term.of(left, right);
      if (truth != null && !truth) {
        return false;
      }
      unknown |= truth == null;
    }
    return unknown ? null : true;
  }

  long pairs() {
    return partners.stream().mapToLong(List::size).sum();
  }

  boolean hasSecondPartner() {
    return partners.stream().anyMatch(some -> some.size() > 1);
  }

  /** The left row's number, and then the right one's or the mark, as the kind has them. */
  List<List<Value>> rows(JoinKind kind) {
    List<List<Value>> rows = new ArrayList<>();
    Set<Value> paired = new HashSet<>();
    for (int row = 0; row < left.size(); row++) {
      Value number = left.get(row).getFirst();
      List<List<Value>> some = partners.get(row);
      if (kind == JoinKind.MARK) {
        rows.add(List.of(number, mark(left.get(row), some)));
      } else if (kind == (some.isEmpty() ? JoinKind.ANTI : JoinKind.SEMI)) {
        rows.add(List.of(number));
      } else if (kind.givesRightColumns()) {
        some.forEach(other -> rows.add(List.of(number, other.getFirst())));
        some.forEach(other -> paired.add(other.getFirst()));
        if (some.isEmpty() && kind != JoinKind.INNER) {
          rows.add(List.of(number, Value.NULL));
        }
      }
    }
    for (List<Value> other : right) {
      if (kind == JoinKind.FULL && !paired.contains(other.getFirst())) {
        rows.add(List.of(Value.NULL, other.getFirst()));
      }
    }
    return rows;
  }

  private Value mark(List<Value> row, List<List<Value>> some) {
    Value mark = Value.of(0);
    for (List<Value> other : some) {
      Boolean truth = all(test, row, other);
      if (truth == null) {
        mark = Value.NULL;
      } else if (truth) {
        return Value.of(1);
      }
    }
    return mark;
  }
}
