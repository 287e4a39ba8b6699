package io.teraleaf.e2e.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.node.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** The processes of one database. Node 0 takes MySQL connections; any others are leaves. */
public final class Deployment implements AutoCloseable {
  public static final String SECRET = "a secret for the test cluster";

  private final List<NodeProcess> nodes = new ArrayList<>();

  /** How the work is spread over processes. */
  public enum Shape {
    ONE_PROCESS,
    TWO_LEAVES
  }

  private Deployment() {}

  public static Deployment start(Shape shape, Path folder, UnaryOperator<NodeCommand> settings)
      throws IOException, InterruptedException {
    Deployment deployment = new Deployment();
    try {
      for (NodeCommand command : commands(shape, folder)) {
        deployment.nodes.add(NodeProcess.launch(settings.apply(command)));
      }
      deployment.awaitWhole();
      return deployment;
    } catch (Throwable failure) {
      deployment.close();
      throw failure;
    }
  }

  private static List<NodeCommand> commands(Shape shape, Path folder)
      throws IOException, InterruptedException {
    if (shape == Shape.ONE_PROCESS) {
      return List.of(Installation.node(folder.resolve("node")));
    }
    int nodePort = Ports.free();
    return List.of(
        member(folder.resolve("aggregator"), "aggregator").withFlag("--node-port", nodePort),
        leaf(folder.resolve("leaf1"), nodePort),
        leaf(folder.resolve("leaf2"), nodePort));
  }

  public static NodeCommand leaf(Path data, int aggregatorPort)
      throws IOException, InterruptedException {
    return member(data, "leaf").withFlag("--join", NodeCommand.LOOPBACK + ":" + aggregatorPort);
  }

  private static NodeCommand member(Path data, String role)
      throws IOException, InterruptedException {
    return Installation.node(data)
        .withFlag("--role", role)
        .withVariable("TERALEAF_CLUSTER_SECRET", SECRET);
  }

  public int size() {
    return nodes.size();
  }

  public NodeProcess node(int index) {
    return nodes.get(index);
  }

  public Connection connect() throws SQLException {
    return nodes.getFirst().connect();
  }

  public Connection connect(String database) throws SQLException {
    Connection connection = connect();
    connection.setCatalog(database);
    return connection;
  }

  /** Starts a stopped node again on its folder, without waiting for it. */
  public void relaunch(int index) throws IOException {
    nodes.set(index, NodeProcess.launch(nodes.get(index).command()));
  }

  /** Waits until every node is ready and every leaf is online. */
  public void awaitWhole() throws IOException, InterruptedException {
    for (NodeProcess node : nodes) {
      assertThat(node.awaitReady()).as(node::output).isTrue();
    }
    awaitOnlineLeaves(Math.max(1, nodes.size() - 1));
  }

  public void awaitOnlineLeaves(int count) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> {
          try (Connection connection = connect()) {
            assertThat(Sql.rows(connection, "SHOW LEAVES"))
                .filteredOn(row -> row.contains("online"))
                .hasSize(count);
          }
        });
  }

  @Override
  public void close() {
    nodes.forEach(NodeProcess::kill);
  }
}
