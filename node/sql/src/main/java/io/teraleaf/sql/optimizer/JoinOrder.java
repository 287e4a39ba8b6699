package io.teraleaf.sql.optimizer;

import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.Comparison;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.JoinKey;
import io.teraleaf.sql.plan.Plan.Preserved;
import io.teraleaf.sql.plan.Plan.Project;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the order and the build sides of joins. Of the pairs of inputs that a condition connects,
 * the one expected to give the fewest rows is joined first; cross joins come last.
 */
final class JoinOrder {
  /** Some inputs, joined. {@code columns} are its columns' places among those of all inputs. */
  private record Part(Plan plan, List<Integer> columns, double rows) {}

  /** A condition over the columns of all inputs. */
  private record Edge(Expression condition, List<Integer> columns) {}

  private final Estimates estimates;
  private final List<Part> parts = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();
  private final Map<Integer, Part> partOfColumn = new HashMap<>();

  /** No condition of inner joins may be of one input alone. */
  JoinOrder(List<Plan> inputs, List<Expression> conditions, Estimates estimates) {
    this.estimates = estimates;
    for (Plan input : inputs) {
      int first = partOfColumn.size();
      List<Integer> columns = IntStream.range(first, first + input.types().size()).boxed().toList();
      add(parts.size(), new Part(input, columns, estimates.rows(input)));
    }
    conditions.forEach(condition -> edges.add(new Edge(condition, condition.inputColumns())));
  }

  /** Gives the columns of the inputs in their order. */
  Plan inner() {
    while (parts.size() > 1) {
      joinBestPair();
    }
    Part all = parts.getFirst();
    List<Expression> columns = Plans.columnsOf(all.plan);
    List<Expression> inOrder = new ArrayList<>(columns);
    for (int place = 0; place < columns.size(); place++) {
      inOrder.set(all.columns.get(place), columns.get(place));
    }
    return new Project(all.plan, List.copyOf(inOrder));
  }

  /** The left join of two inputs. */
  Plan outer() {
    return hashJoin(parts.getFirst(), parts.getLast(), edges, Preserved.PROBE).plan;
  }

  private void add(int place, Part part) {
    parts.add(place, part);
    part.columns.forEach(column -> partOfColumn.put(column, part));
  }

  private void joinBestPair() {
    IdentityHashMap<Part, Integer> places = new IdentityHashMap<>();
    parts.forEach(part -> places.put(part, places.size()));
    Map<List<Integer>, List<Edge>> edgesByPair = new LinkedHashMap<>();
    for (Edge edge : edges) {
      List<Integer> touched =
          edge.columns.stream()
              .map(partOfColumn::get)
              .map(places::get)
              .distinct()
              .sorted()
              .toList();
      if (touched.size() == 2) {
        edgesByPair.computeIfAbsent(touched, _ -> new ArrayList<>()).add(edge);
      }
    }
    if (edgesByPair.isEmpty()) {
      edgesByPair.put(twoSmallest(), List.of());
    }
    record Choice(int first, int second, List<Edge> edges, Part joined) {}
    List<Choice> choices = new ArrayList<>();
    edgesByPair.forEach((pair, between) -> {
      Part joined =
          hashJoin(
              parts.get(pair.getFirst()), parts.get(pair.getLast()), between, Preserved.NEITHER);
      choices.add(new Choice(pair.getFirst(), pair.getLast(), between, joined));
    });
    Choice best =
        Collections.min(choices, Comparator.comparingDouble(choice -> choice.joined.rows));
    parts.remove(best.second);
    parts.remove(best.first);
    add(best.first, best.joined);
    edges.removeAll(new HashSet<>(best.edges));
  }

  private List<Integer> twoSmallest() {
    return IntStream.range(0, parts.size())
        .boxed()
        .sorted(Comparator.comparingDouble(place -> parts.get(place).rows))
        .limit(2)
        .sorted()
        .toList();
  }

  /** Gives the columns of {@code left} and then those of {@code right}, whichever is built. */
  private Part hashJoin(Part left, Part right, List<Edge> between, Preserved preserved) {
    List<Integer> columns = Stream.concat(left.columns.stream(), right.columns.stream()).toList();
    int width = left.columns.size();
    List<JoinKey> keys = new ArrayList<>();
    List<Expression> residual = new ArrayList<>();
    for (Edge edge : between) {
      Expression condition = Plans.renumbered(edge.condition, columns::indexOf);
      asKey(condition, width).ifPresentOrElse(keys::add, () -> residual.add(condition));
    }
    HashJoin join =
        new HashJoin(
            left.plan,
            right.plan,
            preserved,
            keys.stream().distinct().toList(),
            List.copyOf(residual),
            IntStream.range(0, columns.size()).boxed().toList());
    return new Part(
        left.rows < right.rows ? join.flipped() : join,
        columns,
        estimates.joined(join, left.rows, right.rows));
  }

  private static Optional<JoinKey> asKey(Expression condition, int leftWidth) {
    if (!(condition instanceof Comparison(var operator, var one, var other))
        || (operator != ComparisonOperator.EQUAL && operator != ComparisonOperator.NULL_SAFE_EQUAL)
        || !condition.isDeterministic()
        || one.isConstant()
        || other.isConstant()) {
      return Optional.empty();
    }
    boolean inOrder = one.inputColumns().getFirst() < leftWidth;
    Expression left = inOrder ? one : other;
    Expression right = inOrder ? other : one;
    return left.inputColumns().getLast() < leftWidth && right.inputColumns().getFirst() >= leftWidth
        ? Optional.of(
            new JoinKey(
                left, Plans.shifted(right, -leftWidth), operator != ComparisonOperator.EQUAL))
        : Optional.empty();
  }
}
