package io.teraleaf.sql.analysis;

import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.JoinKey;
import io.teraleaf.sql.plan.Plan.Preserved;
import io.teraleaf.sql.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gives all joins one form, so that each analysis knows only that. */
public final class HashJoins {
  private HashJoins() {}

  /** The same rows and columns, with the left input as the probe side. */
  public static HashJoin of(Plan.Join join) {
    int width = Plans.width(join.left());
    int both = width + Plans.width(join.right());
    Set<JoinKey> keys = new LinkedHashSet<>();
    List<Expression> residual = new ArrayList<>();
    for (Expression condition : join.conditions()) {
      Conditions.equality(
              condition,
              side -> Conditions.readsOnly(side, column -> column < width),
              side -> Conditions.readsOnly(side, column -> column >= width))
          .map(key -> new JoinKey(key.first(), Plans.shifted(key.second(), -width), key.nullSafe()))
          .ifPresentOrElse(keys::add, () -> residual.add(condition));
    }
    return new HashJoin(
        join.left(),
        join.right(),
        join.kind(),
        switch (join.kind()) {
          case INNER -> Preserved.NEITHER;
          case FULL -> Preserved.BOTH;
          default -> Preserved.PROBE;
        },
        List.copyOf(keys),
        List.copyOf(residual),
        join.test(),
        join.kind().columns(Expressions.range(0, width), Expressions.range(width, both), both));
  }

  /** The same join, with the left input of its kind as the probe side. */
  public static HashJoin leftFirst(HashJoin join) {
    return join.preserved() == Preserved.BUILD ? join.flipped() : join;
  }

  public static List<Expression> probeKeys(HashJoin join) {
    return join.keys().stream().map(JoinKey::probe).toList();
  }

  public static List<Expression> buildKeys(HashJoin join) {
    return join.keys().stream().map(JoinKey::build).toList();
  }
}
