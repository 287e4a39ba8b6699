package io.teraleaf.sql.optimizer;

import static java.util.Objects.requireNonNull;

import io.teraleaf.sql.analysis.Conditions;
import io.teraleaf.sql.analysis.Expressions;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.optimizer.JoinRegion.Member;
import io.teraleaf.sql.plan.JoinKind;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** How the members of a region are connected, and the rows of any set of them: a bit for each. */
final class JoinGraph {
  /**
   * Expressions that the inner joins make equal, by member. Any two members of it can be joined,
   * whichever equalities the query spells out.
   */
  record EqualValues(long members, Map<Integer, Expression> byMember) {
    Expression of(int member) {
      return requireNonNull(byMember.get(member));
    }
  }

  /**
   * Any other condition. If it can be a key, {@code oneSide} has the members that one side reads.
   */
  record Edge(Expression condition, long members, long oneSide, double share) {}

  private record Keys(int member, List<Expression> expressions) {}

  private final List<Member> members;
  private final Estimates estimates;
  private final List<EqualValues> equalValues = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final TreeMap<Integer, Integer> memberByOffset = new TreeMap<>();
  private final long[] neighbours;
  private final long[] required;
  private final double[] rowsPerLeftRow;
  private final boolean[] attachedByKeys;
  private final int[] largestFirst;
  private final Map<Keys, Double> possibleValues = new HashMap<>();
  private final Map<Long, Double> rowsBySet = new HashMap<>();
  private long attached;

  /** The conditions on one inner member alone must be part of its plan. */
  JoinGraph(List<Member> members, List<Expression> conditions, Estimates estimates) {
    this.members = members;
    this.estimates = estimates;
    int count = members.size();
    neighbours = new long[count];
    required = new long[count];
    rowsPerLeftRow = new double[count];
    attachedByKeys = new boolean[count];
    for (int index = 0; index < count; index++) {
      memberByOffset.put(members.get(index).offset(), index);
      attached |= members.get(index).isAttached() ? 1L << index : 0;
    }
    addConditions(conditions);
    each(attached).forEach(this::attach);
    largestFirst =
        IntStream.range(0, count)
            .boxed()
            .sorted(Comparator.comparingDouble(index -> -rows(index)))
            .mapToInt(Integer::intValue)
            .toArray();
  }

  static IntStream each(long set) {
    return LongStream.iterate(set, rest -> rest != 0, rest -> rest & (rest - 1))
        .mapToInt(Long::numberOfTrailingZeros);
  }

  static boolean within(long set, long other) {
    return (set & ~other) == 0;
  }

  List<Member> members() {
    return members;
  }

  List<EqualValues> equalValues() {
    return equalValues;
  }

  List<Edge> edges() {
    return edges;
  }

  long neighbours(int member) {
    return neighbours[member];
  }

  /** Whether a set is one attached member, which can only be the right side of its own join. */
  boolean awaitsAttachment(long set) {
    return Long.bitCount(set) == 1 && within(set, attached);
  }

  boolean canJoin(long left, long right) {
    return !awaitsAttachment(left)
        && (!awaitsAttachment(right) || within(required[Long.numberOfTrailingZeros(right)], left));
  }

  JoinKind kind(long right) {
    return awaitsAttachment(right)
        ? members.get(Long.numberOfTrailingZeros(right)).kind()
        : JoinKind.INNER;
  }

  boolean haveKeys(long left, long right) {
    if (awaitsAttachment(right)) {
      return attachedByKeys[Long.numberOfTrailingZeros(right)];
    }
    for (EqualValues equal : equalValues) {
      if ((equal.members & left) != 0 && (equal.members & right) != 0) {
        return true;
      }
    }
    for (Edge edge : edges) {
      long otherSide = edge.members & ~edge.oneSide;
      if (edge.oneSide != 0
          && ((within(edge.oneSide, left) && within(otherSide, right))
              || (within(edge.oneSide, right) && within(otherSide, left)))) {
        return true;
      }
    }
    return false;
  }

  /** The member with the most rows, of a set that is not empty. */
  int largest(long set) {
    return IntStream.of(largestFirst)
        .filter(index -> (set >>> index & 1) != 0)
        .findFirst()
        .orElseThrow();
  }

  double rows(long set) {
    return Long.bitCount(set) == 1
        ? rows(Long.numberOfTrailingZeros(set))
        : rowsBySet.computeIfAbsent(set, this::count);
  }

  private double rows(int member) {
    return Math.max(1, estimates.rows(members.get(member).plan()));
  }

  /**
   * Does not depend on the order of the joins. Logarithms keep a cross product from overflowing.
   */
  private double count(long set) {
    double logRows = 0;
    long seen = 0;
    for (int member : largestFirst) {
      long bit = 1L << member;
      if ((set & bit) != 0) {
        logRows +=
            Math.log(
                (attached & bit) != 0 ? rowsPerLeftRow[member] : rows(member) / keys(member, seen));
        seen |= bit;
      }
    }
    for (Edge edge : edges) {
      logRows += within(edge.members, set) ? Math.log(edge.share) : 0;
    }
    return Math.exp(Math.clamp(logRows, 0, 100));
  }

  /**
   * Among how many keys a member and a set find their partners. Columns of one table are counted
   * together, since those of a compound key are far from independent.
   */
  private double keys(int member, long set) {
    List<EqualValues> shared = new ArrayList<>(2);
    long withAll = set;
    for (EqualValues equal : equalValues) {
      if ((equal.members >>> member & 1) != 0 && (equal.members & set) != 0) {
        shared.add(equal);
        withAll &= equal.members;
      }
    }
    if (shared.isEmpty()) {
      return 1;
    }
    double ofSet = 1;
    if (withAll != 0) {
      ofSet = fewestValues(withAll, shared);
    } else {
      for (EqualValues equal : shared) {
        ofSet *= fewestValues(equal.members & set, List.of(equal));
      }
    }
    return Math.max(ofSet, fewestValues(1L << member, shared));
  }

  private double fewestValues(long set, List<EqualValues> values) {
    return each(set)
        .mapToDouble(
            member -> possible(member, values.stream().map(each -> each.of(member)).toList()))
        .min()
        .orElseThrow();
  }

  private double possible(int index, List<Expression> expressions) {
    Member member = members.get(index);
    return possibleValues.computeIfAbsent(
        new Keys(index, expressions),
        _ -> estimates.spread(member.plan(), member.own(expressions)).possible());
  }

  /** Of expressions over any members. */
  private double possible(List<Expression> expressions) {
    Map<Integer, List<Expression>> byMember = new HashMap<>();
    for (Expression expression : expressions) {
      int index = Long.numberOfTrailingZeros(read(expression));
      if (Long.bitCount(read(expression)) == 1 && members.get(index).kind() != JoinKind.MARK) {
        byMember.computeIfAbsent(index, _ -> new ArrayList<>()).add(expression);
      }
    }
    return byMember.entrySet().stream()
        .mapToDouble(entry -> possible(entry.getKey(), entry.getValue()))
        .reduce(1, (product, values) -> product * values);
  }

  private long read(Expression expression) {
    long set = 0;
    for (int column : expression.inputColumns()) {
      set |= 1L << requireNonNull(memberByOffset.floorEntry(column)).getValue();
    }
    return set;
  }

  private void addConditions(List<Expression> conditions) {
    List<Set<Expression>> classes = new ArrayList<>();
    for (Expression condition : conditions) {
      if (condition instanceof Expression.Comparison(var operator, var left, var right)
          && operator == ComparisonOperator.EQUAL
          && isOfOneInnerMember(left)
          && isOfOneInnerMember(right)) {
        Set<Expression> merged = new LinkedHashSet<>(List.of(left, right));
        classes.removeIf(other -> {
          boolean overlaps = other.contains(left) || other.contains(right);
          if (overlaps) {
            merged.addAll(other);
          }
          return overlaps;
        });
        classes.add(merged);
      } else {
        addEdge(condition);
      }
    }
    classes.forEach(this::addEqualValues);
  }

  private boolean isOfOneInnerMember(Expression expression) {
    long read = read(expression);
    return Long.bitCount(read) == 1 && (read & attached) == 0;
  }

  private void addEqualValues(Set<Expression> expressions) {
    Map<Integer, Expression> byMember = new HashMap<>();
    long set = 0;
    for (Expression expression : expressions) {
      set |= read(expression);
      int index = Long.numberOfTrailingZeros(read(expression));
      Expression first = byMember.putIfAbsent(index, expression);
      if (first != null) {
        Member member = members.get(index);
        Expression equal = new Expression.Comparison(ComparisonOperator.EQUAL, first, expression);
        members.set(index, member.with(Plans.filtered(member.plan(), member.own(List.of(equal)))));
      }
    }
    equalValues.add(new EqualValues(set, byMember));
    connect(set);
  }

  private void addEdge(Expression condition) {
    long read = read(condition);
    Optional<Conditions.Equality> key =
        Conditions.equality(condition, side -> read(side) != 0, side -> read(side) != 0)
            .filter(each -> (read(each.first()) & read(each.second())) == 0);
    double share =
        key.map(each ->
                1 / Math.max(possible(List.of(each.first())), possible(List.of(each.second()))))
            .orElse(Guesses.share(condition));
    edges.add(new Edge(condition, read, key.map(each -> read(each.first())).orElse(0L), share));
    if (Long.bitCount(read) == 2) {
      connect(read);
    }
  }

  private void connect(long set) {
    each(set).forEach(member -> neighbours[member] |= set);
  }

  private void attach(int index) {
    Member member = members.get(index);
    long bit = 1L << index;
    List<Expression> leftKeys = new ArrayList<>();
    List<Expression> rightKeys = new ArrayList<>();
    List<Expression> residual = new ArrayList<>();
    long read = 0;
    for (Expression each : Expressions.concat(member.conditions(), member.test())) {
      read |= read(each) & ~bit;
      Conditions.equality(
              each, side -> !side.isConstant() && !member.isReadBy(side), member::covers)
          .ifPresentOrElse(
              key -> {
                leftKeys.add(key.first());
                rightKeys.add(key.second());
              },
              () -> residual.add(each));
    }
    // A second partner is an error only for the rows that the joins before it have left.
    required[index] = member.kind() == JoinKind.SINGLE ? bit - 1 : read;
    long partners = read == 0 ? bit - 1 : read;
    each(partners).forEach(partner -> connect(bit | 1L << partner));
    attachedByKeys[index] = !leftKeys.isEmpty();
    rowsPerLeftRow[index] =
        estimates.rowsPerLeftRow(
            member.kind(), possible(leftKeys), member.plan(), member.own(rightKeys), residual);
  }
}
