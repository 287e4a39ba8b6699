package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.console.Figures;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Host;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Counts the statements that fail during a rolling restart and during a rebalance. */
final class PlannedChanges {
  private PlannedChanges() {}

  static void run(Bench bench) throws IOException, InterruptedException, SQLException {
    try (Cluster cluster = bench.newCluster()) {
      LoadedCluster load = new LoadedCluster(bench, cluster, () -> Host.LOCAL);
      List<Traffic> restarts = new ArrayList<>();
      for (Member member : cluster.members()) {
        restarts.add(restart(cluster, load, member));
      }
      load.verify();
      report(bench, "Rolling restart of all six nodes", restarts);
      Traffic rebalance = rebalance(cluster, load);
      load.verify();
      report(bench, "Rebalance onto a fourth leaf, then its removal", List.of(rebalance));
    }
  }

  private static Traffic restart(Cluster cluster, LoadedCluster load, Member member)
      throws IOException, InterruptedException {
    List<Member> others = Cluster.without(cluster.aggregators(), member);
    try (Traffic traffic = load.start(others)) {
      Status.await(
          others.getFirst(), "leave to stop " + member, status -> status.canStop(member.address()));
      member.stop();
      member.launch();
      cluster.awaitWhole();
      traffic.awaitProgress(others);
      return traffic;
    }
  }

  private static Traffic rebalance(Cluster cluster, LoadedCluster load)
      throws IOException, InterruptedException, SQLException {
    try (Traffic traffic = load.start(cluster.aggregators());
        Connection connection = cluster.connect()) {
      Member added = cluster.add(Role.LEAF, Host.LOCAL);
      added.launch();
      cluster.awaitWhole();
      Sql.execute(connection, "REBALANCE PARTITIONS");
      Bench.require(
          Status.read(connection).primariesOn(added.address()) > 0, "The new leaf leads nothing");
      Sql.execute(connection, "REMOVE LEAF '" + added.address() + "'");
      cluster.discard(added);
      cluster.awaitWhole();
      traffic.awaitProgress(cluster.aggregators());
      return traffic;
    }
  }

  private static void report(Bench bench, String work, List<Traffic> spells) {
    List<Traffic.Refusal> failed =
        spells.stream().flatMap(spell -> spell.refusals().stream()).toList();
    failed.forEach(System.err::println);
    Duration stall = Collections.max(spells.stream().map(Traffic::longestStall).toList());
    bench
        .findings()
        .addFailures(
            work,
            failed.size(),
            failed.size() + spells.stream().mapToLong(Traffic::completedSteps).sum(),
            "longest stall " + Figures.duration(stall.toNanos() / 1e9));
  }
}
