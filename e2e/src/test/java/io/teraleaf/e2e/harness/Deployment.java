package io.teraleaf.e2e.harness;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Role;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;

/** A database on loopback. Node 0 takes MySQL connections; any others are leaves. */
public record Deployment(Cluster cluster) implements AutoCloseable {
  /** How the work is spread over processes. */
  public enum Shape {
    ONE_PROCESS,
    TWO_LEAVES
  }

  public static Deployment start(Shape shape, Path folder, UnaryOperator<NodeCommand> settings)
      throws IOException, InterruptedException {
    Cluster cluster = new Cluster(folder, data -> settings.apply(Installation.node(data)));
    try {
      for (Role role :
          shape == Shape.ONE_PROCESS
              ? List.of(Role.ALL)
              : List.of(Role.AGGREGATOR, Role.LEAF, Role.LEAF)) {
        cluster.add(role, Host.LOCAL);
      }
      cluster.start();
      return new Deployment(cluster);
    } catch (Throwable failure) {
      cluster.close();
      throw failure;
    }
  }

  public int size() {
    return cluster.members().size();
  }

  public NodeProcess node(int index) {
    return cluster.members().get(index).process();
  }

  public Connection connect() throws SQLException {
    return cluster.connect();
  }

  public Connection connect(String database) throws SQLException {
    return cluster.aggregators().getFirst().connect(database);
  }

  /** Starts a stopped node again on its folder, without waiting for it. */
  public void relaunch(int index) throws IOException {
    cluster.members().get(index).launch();
  }

  public void awaitWhole() throws IOException, InterruptedException {
    cluster.awaitWhole();
  }

  @Override
  public void close() {
    cluster.close();
  }
}
