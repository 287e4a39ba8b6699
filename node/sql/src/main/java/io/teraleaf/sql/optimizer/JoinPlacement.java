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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Decides where a join runs, by the rows that each way would send. Each of its sides is a Gather,
 * or is worked out on the aggregator.
 */
final class JoinPlacement {
  /** A side of at most this many rows is worth fetching first, to ask only for its partners. */
  private static final double FEW_ROWS = 100;

  /** What a broadcast row is taken to cost. A plan outlives changes in the number of leaves. */
  private static final double BROADCAST_COST = 4;

  /** A probe side that is sent cannot be narrowed by the build side's keys, nor read by seeks. */
  private static final double SENT_PROBE_COST = 1.5;

  private record Way(HashJoin join, double cost) {
    Way flipped() {
      return new Way(join.flipped(), cost);
    }
  }

  private final Estimates estimates;

  JoinPlacement(Estimates estimates) {
    this.estimates = estimates;
  }

  /** Nothing if the aggregator is to run it. */
  Optional<Plan> place(HashJoin join) {
    if (join.probe() instanceof Gather(Plan probe)
        && join.build() instanceof Gather(Plan build)
        && isLocal(join.withInputs(probe, build))) {
      return Optional.of(new Gather(join.withInputs(probe, build)));
    }
    double buildRows = estimates.rows(join.build());
    List<Way> ways = new ArrayList<>(sendingBuild(join, buildRows));
    if (buildRows > FEW_ROWS) {
      double probeRows = SENT_PROBE_COST * estimates.rows(join.probe());
      sendingBuild(join.flipped(), probeRows).forEach(way -> ways.add(way.flipped()));
      repartitionBoth(join).ifPresent(both -> ways.add(new Way(both, buildRows + probeRows)));
    }
    return ways.stream()
        .min(Comparator.comparingDouble(Way::cost))
        .map(way -> new Gather(way.join));
  }

  private static List<Way> sendingBuild(HashJoin join, double rows) {
    return Stream.concat(
            repartitionBuild(join).map(sent -> new Way(sent, rows)).stream(),
            broadcastBuild(join).map(sent -> new Way(sent, BROADCAST_COST * rows)).stream())
        .toList();
  }

  /** Whether the build side's rows may be on every leaf: else each would give some of them. */
  private static boolean mayCopyBuild(Preserved preserved) {
    return preserved == Preserved.NEITHER || preserved == Preserved.PROBE;
  }

  /** Whether each leaf can join its own rows of two fragments. */
  private static boolean isLocal(HashJoin join) {
    TableSchema probeHome = Placements.home(join.probe());
    TableSchema buildHome = Placements.home(join.build());
    if (!probeHome.database().equals(buildHome.database())) {
      return false;
    }
    if (Placements.isOnEveryLeaf(join.build())
        && (mayCopyBuild(join.preserved()) || probeHome.options().reference())) {
      return true;
    }
    if (Placements.isOnEveryLeaf(join.probe())
        && (mayCopyBuild(join.flipped().preserved()) || buildHome.options().reference())) {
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
  private static Optional<HashJoin> repartitionBuild(HashJoin join) {
    if (join.probe() instanceof Gather(Plan probe)) {
      for (List<Integer> shardKey : Placements.shardKeys(probe)) {
        List<Expression> route =
            shardKey.stream()
                .flatMap(column -> keysOn(join.keys(), column).limit(1))
                .map(JoinKey::build)
                .toList();
        if (route.size() == shardKey.size()) {
          return Optional.of(join.withInputs(probe, new Exchange(join.build(), route)));
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<HashJoin> broadcastBuild(HashJoin join) {
    return join.probe() instanceof Gather(Plan probe)
            && isSharded(join.probe())
            && mayCopyBuild(join.preserved())
        ? Optional.of(join.withInputs(probe, new Exchange(join.build(), List.of())))
        : Optional.empty();
  }

  private static Optional<HashJoin> repartitionBoth(HashJoin join) {
    List<JoinKey> keys =
        join.keys().stream()
            .filter(key -> key.probe().isDeterministic() && key.build().isDeterministic())
            .toList();
    return keys.isEmpty() || !(isSharded(join.probe()) || isSharded(join.build()))
        ? Optional.empty()
        : Optional.of(
            join.withInputs(
                new Exchange(join.probe(), keys.stream().map(JoinKey::probe).toList()),
                new Exchange(join.build(), keys.stream().map(JoinKey::build).toList())));
  }

  private static boolean isSharded(Plan side) {
    return side instanceof Gather(Plan fragment)
        && !Placements.home(fragment).options().reference();
  }
}
