package io.teraleaf.e2e.operation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.harness.CertificateAuthority;
import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Mutual TLS between real nodes, and a change of the authority without a restart. */
class TlsIT {
  @Test
  void onlyATrustedCertificateJoinsAndNewFilesTakeEffect(@TempDir Path folder) throws Exception {
    CertificateAuthority old = CertificateAuthority.create(folder.resolve("old"));
    CertificateAuthority next = CertificateAuthority.create(folder.resolve("next"));
    Path ofAggregator = old.issue(folder.resolve("aggregator1.tls"), old);
    next.issue(folder.resolve("leaf1.tls"), old, next);
    try (Cluster cluster =
        new Cluster(
            folder,
            data -> CertificateAuthority.use(Path.of(data + ".tls"), Installation.node(data)))) {
      Member aggregator = cluster.add(Role.AGGREGATOR, Host.LOCAL);
      cluster.start();
      Member leaf = cluster.add(Role.LEAF, Host.LOCAL);
      leaf.launch();
      NodeCommand withoutTls =
          Installation.node(folder.resolve("plain"))
              .withFlag("--role", Role.LEAF)
              .withFlag("--join", aggregator.address())
              .withVariable("TERALEAF_CLUSTER_SECRET", Cluster.SECRET);
      try (NodeProcess plain = NodeProcess.launch(withoutTls);
          Connection connection = cluster.connect()) {
        for (NodeProcess refused : List.of(plain, leaf.process())) {
          await()
              .atMost(Duration.ofMinutes(1))
              .untilAsserted(() -> assertThat(refused.output()).contains("TLS"));
        }
        assertThat(Sql.rows(connection, "SHOW LEAVES")).isEmpty();

        next.issue(ofAggregator, next);
        leaf.kill();
        leaf.launch();
        cluster.awaitWhole();
        Sql.execute(
            connection,
            "CREATE DATABASE d",
            "CREATE TABLE d.t (a INT)",
            "INSERT INTO d.t VALUES (7)");
        assertThat(Sql.value(connection, "SELECT a FROM d.t")).isEqualTo("7");
      }
    }
  }
}
