package io.teraleaf.e2e.bench.cluster;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.PrivateNetwork;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.node.Host;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** The longest that a client of another aggregator waits between two successes, around a fault. */
final class Failovers {
  private final Bench bench;
  private final Cluster cluster;
  private final LoadedCluster load;

  private interface Action {
    void apply(Member victim) throws IOException, InterruptedException;
  }

  private Failovers(Bench bench, Cluster cluster, LoadedCluster.Hosts hosts)
      throws IOException, InterruptedException, SQLException {
    this.bench = bench;
    this.cluster = cluster;
    load = new LoadedCluster(bench, cluster, hosts);
  }

  static void afterKills(Bench bench) throws IOException, InterruptedException, SQLException {
    try (Cluster cluster = bench.newCluster()) {
      new Failovers(bench, cluster, () -> Host.LOCAL)
          .measure("`kill -9` of", 5, Member::kill, Member::launch);
    }
  }

  static void afterFreezes(Bench bench) throws IOException, InterruptedException, SQLException {
    try (Cluster cluster = bench.newCluster()) {
      new Failovers(bench, cluster, () -> Host.LOCAL)
          .measure(
              "a freeze of",
              10,
              victim -> victim.process().signal("STOP"),
              victim -> victim.process().signal("CONT"));
    }
  }

  static void afterPartitions(Bench bench) throws IOException, InterruptedException, SQLException {
    try (PrivateNetwork network = PrivateNetwork.create();
        Cluster cluster = bench.newCluster()) {
      new Failovers(bench, cluster, network::addHost)
          .measure(
              "a partition cuts off",
              10,
              victim -> network.isolate(victim.host()),
              _ -> network.heal());
    }
  }

  private void measure(String fault, double targetSeconds, Action strike, Action repair)
      throws IOException, InterruptedException, SQLException {
    for (boolean ofLeader : new boolean[] {false, true}) {
      double[] stalls = new double[bench.rounds()];
      int errors = 0;
      for (int round = 0; round < stalls.length; round++) {
        Traffic traffic =
            strikeOnce(ofLeader ? cluster.leader() : cluster.busiestLeaf(), strike, repair);
        stalls[round] = traffic.longestStall().toNanos() / 1e9;
        errors += traffic.refusals().size();
      }
      bench
          .findings()
          .addWorstTime(
              "Writes resume after " + fault + (ofLeader ? " the leader" : " a leaf"),
              stalls,
              errors + " failed statements",
              targetSeconds);
    }
  }

  /** The load goes on until the cluster is whole again, so a stall at the return counts too. */
  private Traffic strikeOnce(Member victim, Action strike, Action repair)
      throws IOException, InterruptedException, SQLException {
    List<Member> others = Cluster.without(cluster.aggregators(), victim);
    Traffic traffic = load.start(others);
    try (traffic) {
      strike.apply(victim);
      try {
        Status.await(
            others.getFirst(), victim + " offline", status -> !status.isOnline(victim.address()));
        traffic.awaitProgress(others);
      } finally {
        repair.apply(victim);
      }
      cluster.awaitWhole();
      traffic.awaitProgress(others);
    }
    load.verify();
    return traffic;
  }
}
