package io.teraleaf.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.core.hardware.TwoSocketHost;
import io.teraleaf.server.node.Node;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real leaves that believe the files of two-socket hosts. */
class TwoSocketHostsTest {
  @TempDir Path folder;

  @Test
  void leavesReportTheirSocketsAndGetAPartitionForEachCore() throws SQLException {
    TwoSocketHost host = new TwoSocketHost(folder.resolve("host"));
    try (TestCluster cluster = TestCluster.single(folder)) {
      cluster.start("pinned", Role.LEAF, "a", host.leafOnSocket(1));
      cluster.start(
          "loose", Role.LEAF, "b", Processors.sizedFrom(4, 256, host.affinity("0-111", "0-1")));
      try (Connection connection = cluster.connect();
          Statement sql = connection.createStatement()) {
        assertThat(
                rows(
                    sql,
                    """
                    SELECT CONCAT_WS(' ', host_name, cores, scan_threads, cpus, cpu_list, physical_cores,
                      cpu_nodes, memory_nodes, numa_aligned, vector_bits) FROM information_schema.LEAVES\
                    """))
            .containsExactlyInAnyOrder(
                "aggregator 2 2 0",
                "a 28 55 55 28-55,84-110 28 1 1 1 512",
                "b 4 4 112 0-111 56 0-1 0-1 0 256");
        assertThat(rows(sql, "SHOW LEAVES WHERE Numa_aligned = 1 AND Memory_nodes = '1'"))
            .hasSize(1);
        sql.execute("CREATE DATABASE d REPLICAS 1");
        assertThat(
                rows(
                    sql,
                    "SELECT CONCAT_WS(' ', host_name, partitions) FROM information_schema.LEAVES"))
            .containsExactlyInAnyOrder("aggregator 2", "a 28", "b 4");
      }
      assertThat(gauges(cluster.node("pinned"))).containsExactly(55.0, 55.0, 28.0, 64.0, 1.0);
      assertThat(gauges(cluster.node("loose"))).containsExactly(4.0, 112.0, 56.0, 32.0, 0.0);
      assertThat(gauges(cluster.aggregator())).containsExactly(2.0, null, null, 0.0, null);
    }
  }

  private static List<Double> gauges(Node node) {
    return Stream.of("scan_threads", "cpus", "physical_cores", "vector_width_bytes", "numa_aligned")
        .map(name -> node.metrics().getSampleValue("teraleaf_" + name))
        .toList();
  }

  private static List<String> rows(Statement sql, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = sql.executeQuery(query)) {
      while (result.next()) {
        rows.add(result.getString(1));
      }
    }
    return rows;
  }
}
