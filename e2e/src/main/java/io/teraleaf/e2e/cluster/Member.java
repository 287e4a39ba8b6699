package io.teraleaf.e2e.cluster;

import static java.util.Objects.requireNonNull;

import io.teraleaf.e2e.jdbc.Server;
import io.teraleaf.e2e.node.Host;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import io.teraleaf.e2e.node.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A node of a {@link Cluster}, through all the starts of its process. Threads may share it. */
public final class Member implements Server {
  private final Cluster cluster;
  private final String name;
  private final Role role;
  private volatile NodeCommand command;
  private volatile int nodePort;
  private volatile @Nullable NodeProcess process;

  Member(Cluster cluster, String name, Role role, NodeCommand command) throws IOException {
    this.cluster = cluster;
    this.name = name;
    this.role = role;
    this.command = command.withFlag("--role", role).withFlag("--host-name", name);
    nodePort = Ports.free();
  }

  public Role role() {
    return role;
  }

  public Host host() {
    return command.host();
  }

  /** Its data folder, as this JVM sees it. */
  public Path data() {
    return host().locate(command.data());
  }

  /** As {@code --join} and SQL name it. */
  public String address() {
    return host().address() + ":" + nodePort;
  }

  /** Takes effect at the next start. */
  public void changePort() throws IOException {
    nodePort = Ports.free();
  }

  /** Takes effect at the next start. */
  public void changeCommand(UnaryOperator<NodeCommand> change) {
    command = change.apply(command);
  }

  /** Starts it without waiting. The first start of a cluster's first node founds the cluster. */
  public void launch() throws IOException {
    NodeCommand next = command.on(host()).withFlag("--node-port", nodePort);
    String others =
        cluster.aggregators().stream()
            .filter(other -> !other.equals(this))
            .map(Member::address)
            .collect(Collectors.joining(","));
    boolean founds = process == null && equals(cluster.members().getFirst());
    process =
        NodeProcess.launch(founds || others.isEmpty() ? next : next.withFlag("--join", others));
  }

  /** Its latest process. */
  public NodeProcess process() {
    return requireNonNull(process, "It has not been launched");
  }

  public void awaitReady() throws IOException, InterruptedException {
    if (!process().awaitReady()) {
      throw new IOException(name + " did not start:\n" + process().output());
    }
  }

  @Override
  public Connection connect() throws SQLException {
    return process().connect();
  }

  public Connection connect(String database) throws SQLException {
    Connection connection = connect();
    try {
      connection.setCatalog(database);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  /** Sends SIGKILL, if it runs. */
  public void kill() {
    Optional.ofNullable(process).ifPresent(NodeProcess::kill);
  }

  /** Sends SIGTERM, and fails unless it then exits cleanly. */
  public void stop() throws IOException {
    process().close();
    int status = process().process().exitValue();
    if (status != 0) {
      throw new IOException(name + " exited with " + status + ":\n" + process().output());
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
