package io.teraleaf.execution.join;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.ComparisonOperator;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.expression.Expression.ColumnRef;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A hash join in the form in which it runs. Every key is a bare column, which a projection adds to
 * its side if need be. The equalities of a mark's test follow the plain keys as <em>test keys</em>,
 * where a NULL means that a pair may be equal.
 */
public final class JoinShape {
  /** Each combination of NULLs among them may need an index. */
  private static final int MAX_TEST_KEYS = 4;

  private final Plan.HashJoin plan;
  private final int plainKeys;
  private final List<SqlType> probeTypes;
  private final List<SqlType> buildTypes;
  private final List<Integer> probeKeys = new ArrayList<>();
  private final List<Integer> buildKeys = new ArrayList<>();

  private JoinShape(Plan.HashJoin plan, int plainKeys) {
    this.plan = plan;
    this.plainKeys = plainKeys;
    probeTypes = plan.probe().types();
    buildTypes = plan.build().types();
    for (Plan.JoinKey key : plan.keys()) {
      probeKeys.add(((ColumnRef) key.probe()).index());
      buildKeys.add(((ColumnRef) key.build()).index());
    }
  }

  public static JoinShape of(Plan.HashJoin join) {
    boolean bare = join.test().isEmpty();
    for (Plan.JoinKey key : join.keys()) {
      bare &= key.probe() instanceof ColumnRef && key.build() instanceof ColumnRef;
    }
    return new JoinShape(bare ? join : withBareKeys(join), join.keys().size());
  }

  private static Plan.HashJoin withBareKeys(Plan.HashJoin join) {
    List<Expression> probe = new ArrayList<>(Plans.columnsOf(join.probe()));
    List<Expression> build = new ArrayList<>(Plans.columnsOf(join.build()));
    int probeWidth = probe.size();
    int buildWidth = build.size();
    List<Plan.JoinKey> keys = new ArrayList<>(join.keys());
    List<Expression> test = new ArrayList<>();
    for (Expression term : join.test()) {
      Plan.JoinKey key = asKey(term, probeWidth);
      if (key != null && keys.size() < join.keys().size() + MAX_TEST_KEYS) {
        keys.add(key);
      } else {
        test.add(term);
      }
    }
    keys.replaceAll(key ->
        new Plan.JoinKey(bare(key.probe(), probe), bare(key.build(), build), key.nullSafe()));
    IntUnaryOperator moved =
        column ->
            column
                + (column < probeWidth ? 0 : probe.size() - probeWidth)
                + (column < probeWidth + buildWidth ? 0 : build.size() - buildWidth);
    return new Plan.HashJoin(
        probe.size() == probeWidth ? join.probe() : new Plan.Project(join.probe(), probe),
        build.size() == buildWidth ? join.build() : new Plan.Project(join.build(), build),
        join.kind(),
        join.preserved(),
        keys,
        join.residual().stream().map(condition -> Plans.renumbered(condition, moved)).toList(),
        test.stream().map(term -> Plans.renumbered(term, moved)).toList(),
        join.columns().stream().map(moved::applyAsInt).toList());
  }

  private static Plan.@Nullable JoinKey asKey(Expression term, int probeWidth) {
    if (!(term instanceof Expression.Comparison(var operator, Expression left, Expression right))
        || operator != ComparisonOperator.EQUAL
        || !term.isDeterministic()) {
      return null;
    }
    for (List<Expression> sides : List.of(List.of(left, right), List.of(right, left))) {
      if (sides.getFirst().inputColumns().stream().allMatch(column -> column < probeWidth)
          && sides.getLast().inputColumns().stream().allMatch(column -> column >= probeWidth)) {
        return new Plan.JoinKey(
            sides.getFirst(), Plans.shifted(sides.getLast(), -probeWidth), false);
      }
    }
    return null;
  }

  private static Expression bare(Expression key, List<Expression> outputs) {
    if (key instanceof ColumnRef) {
      return key;
    }
    outputs.add(key);
    return new ColumnRef(outputs.size() - 1, key.type());
  }

  public JoinShape flipped() {
    return new JoinShape(plan.flipped(), plainKeys);
  }

  public Plan.HashJoin plan() {
    return plan;
  }

  /** How many of the keys are not test keys. */
  public int plainKeys() {
    return plainKeys;
  }

  public List<SqlType> probeTypes() {
    return probeTypes;
  }

  public List<SqlType> buildTypes() {
    return buildTypes;
  }

  public List<Integer> probeKeys() {
    return probeKeys;
  }

  public List<Integer> buildKeys() {
    return buildKeys;
  }

  boolean hasTestKeys() {
    return plainKeys < probeKeys.size();
  }

  /** Whether equal keys are not enough. */
  boolean hasConditions() {
    return !plan.residual().isEmpty() || !plan.test().isEmpty();
  }

  /** Whether it matters which probe rows have partners. */
  boolean judgesProbe() {
    return plan.preserved() == Plan.Preserved.PROBE || plan.preserved() == Plan.Preserved.BOTH;
  }

  boolean judgesBuild() {
    return plan.preserved() == Plan.Preserved.BUILD || plan.preserved() == Plan.Preserved.BOTH;
  }
}
