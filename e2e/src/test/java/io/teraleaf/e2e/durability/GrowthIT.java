package io.teraleaf.e2e.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.harness.CertificateAuthority;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.workload.Copies;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One process grows into a cluster under load, over mutual TLS, and is then not needed. */
class GrowthIT {
  private final Workload workload = new Workload();

  @Test
  void noStatementFailsAndTheFirstProcessCanBeLost(@TempDir Path folder) throws Exception {
    CertificateAuthority authority = CertificateAuthority.create(folder.resolve("authority"));
    Path identity = authority.issue(folder.resolve("identity"), authority);
    try (Cluster cluster =
        new Cluster(folder, data -> CertificateAuthority.use(identity, Workload.node(data)))) {
      Member first = cluster.add(Role.ALL, Host.LOCAL);
      cluster.start();
      Workload.create(first);

      Traffic traffic = workload.start(List.of(first));
      try (traffic) {
        traffic.awaitProgress(List.of(first));
        grow(cluster);
        traffic.awaitProgress(List.of(first));
      }
      assertThat(traffic.refusals()).isEmpty();
      workload.settle(cluster.aggregators().getLast());
      Copies.assertEqual(cluster);

      first.kill();
      Member survivor = cluster.aggregators().getLast();
      Status.await(
          survivor, "the first process offline", status -> !status.isOnline(first.address()));
      try (Traffic later = workload.start(List.of(survivor))) {
        later.awaitProgress(List.of(survivor));
      }
      workload.settle(survivor);
    }
  }

  /** To three processes of both roles, by way of a leaf that is added and removed. */
  private static void grow(Cluster cluster) throws Exception {
    Member passing = cluster.add(Role.LEAF, Host.LOCAL);
    for (Member member :
        List.of(passing, cluster.add(Role.ALL, Host.LOCAL), cluster.add(Role.ALL, Host.LOCAL))) {
      member.launch();
    }
    cluster.awaitWhole();
    try (Connection connection = cluster.connect()) {
      Sql.execute(
          connection,
          "ALTER DATABASE bank REPLICAS 2",
          "ALTER DATABASE books REPLICAS 2",
          "REBALANCE PARTITIONS");
      Status status = Status.read(connection);
      for (Member leaf : cluster.leaves()) {
        assertThat(status.copies())
            .filteredOn(copy -> copy.leaf().equals(leaf.address()))
            .hasSize(4);
        assertThat(status.primariesOn(leaf.address())).isEqualTo(2);
      }
      Sql.execute(connection, "REMOVE LEAF '" + passing.address() + "'");
    }
    cluster.discard(passing);
    cluster.awaitWhole();
    assertThat(cluster.status().copies()).hasSize(16);
  }
}
