package io.teraleaf.sql.optimizer;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.sql.expression.Expression;
import io.teraleaf.sql.plan.Placements;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.sql.plan.Plan.Exchange;
import io.teraleaf.sql.plan.Plan.Gather;
import io.teraleaf.sql.plan.Plan.HashJoin;
import io.teraleaf.sql.plan.Plan.JoinKey;
import io.teraleaf.sql.plan.Plan.Preserved;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides where a join runs. Each of its sides is a Gather, or is worked out on the aggregator. */
final class JoinPlacement {
  /** A side of at most this many rows is worth fetching first, to ask only for its partners. */
  private static final double FEW_ROWS = 100;

  private JoinPlacement() {}

  /** Nothing if the aggregator is to run it. */
  static Optional<Plan> place(HashJoin join, Estimates estimates) {
    if (join.probe() instanceof Gather(Plan probe)
        && join.build() instanceof Gather(Plan build)
        && isLocal(join.withInputs(probe, build))) {
      return Optional.of(new Gather(join.withInputs(probe, build)));
    }
    double buildRows = estimates.rows(join.build());
    // A broadcast sends each row at least twice.
    boolean alike = buildRows > FEW_ROWS && estimates.rows(join.probe()) < 2 * buildRows;
    HashJoin flipped = join.flipped();
    return repartitionBuild(join)
        .or(() -> alike ? repartitionBuild(flipped) : Optional.empty())
        .or(() -> broadcastBuild(join))
        .or(() ->
            buildRows <= FEW_ROWS
                ? Optional.empty()
                : repartitionBuild(flipped).or(() -> broadcastBuild(flipped)));
  }

  /** Whether each leaf can join its own rows of two fragments. */
  private static boolean isLocal(HashJoin join) {
    TableSchema probeHome = Placements.home(join.probe());
    TableSchema buildHome = Placements.home(join.build());
    if (!probeHome.database().equals(buildHome.database())) {
      return false;
    }
    // Each of several leaves would give a preserved row that has no partner there.
    if (Placements.isOnEveryLeaf(join.build())
        && (join.preserved() != Preserved.BUILD || probeHome.options().reference())) {
      return true;
    }
    if (Placements.isOnEveryLeaf(join.probe())
        && (join.preserved() != Preserved.PROBE || buildHome.options().reference())) {
      return true;
    }
    return Placements.shardKeys(join.probe()).stream()
        .anyMatch(probeKey ->
            Placements.shardKeys(join.build()).stream()
                .anyMatch(buildKey -> pairs(join.keys(), probeKey, buildKey)));
  }

  private static boolean pairs(List<JoinKey> keys, List<Integer> probeKey, List<Integer> buildKey) {
    return probeKey.size() == buildKey.size()
        && IntStream.range(0, probeKey.size())
            .allMatch(part ->
                keysOn(keys, probeKey.get(part))
                    .anyMatch(key -> Placements.hashedColumn(key.build()) == buildKey.get(part)));
  }

  /** An outer join below may have made NULLs on any leaf, so a null-safe key tells nothing. */
  private static Stream<JoinKey> keysOn(List<JoinKey> keys, int probeColumn) {
    return keys.stream()
        .filter(key -> !key.nullSafe() && Placements.hashedColumn(key.probe()) == probeColumn);
  }

  /** Sends each build row to the one leaf that can hold its partners. */
  private static Optional<Plan> repartitionBuild(HashJoin join) {
    if (join.probe() instanceof Gather(Plan probe)) {
      for (List<Integer> shardKey : Placements.shardKeys(probe)) {
        List<Expression> route =
            shardKey.stream()
                .flatMap(column -> keysOn(join.keys(), column).limit(1))
                .map(JoinKey::build)
                .toList();
        if (route.size() == shardKey.size()) {
          return Optional.of(new Gather(join.withInputs(probe, new Exchange(join.build(), route))));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Plan> broadcastBuild(HashJoin join) {
    return join.probe() instanceof Gather(Plan probe)
            && !Placements.home(probe).options().reference()
            && join.preserved() != Preserved.BUILD
        ? Optional.of(new Gather(join.withInputs(probe, new Exchange(join.build(), List.of()))))
        : Optional.empty();
  }
}
