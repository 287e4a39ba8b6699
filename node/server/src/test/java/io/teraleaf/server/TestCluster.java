package io.teraleaf.server;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.server.config.ClusterOptions;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.node.Node;
import io.teraleaf.storage.StorageOptions;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** One node, or an aggregator and its leaves, in this process and on free loopback ports. */
public final class TestCluster implements AutoCloseable {
  public static final String ROOT_PASSWORD = "root password";

  private static final Secrets SECRETS = new Secrets(ROOT_PASSWORD, "cluster secret");
  private static final int SCAN_THREADS = 2;
  private static final long MEMORY_BYTES = 512L << 20;

  private final Path folder;
  private final int leafCount;
  private final StorageOptions storage;
  private final List<Node> nodes = new ArrayList<>();

  /** With no leaves, one node has both roles. */
  public TestCluster(Path folder, int leafCount, StorageOptions storage) {
    this.folder = folder;
    this.leafCount = leafCount;
    this.storage = storage;
    startNodes();
  }

  public static TestCluster single(Path folder) {
    return withLeaves(folder, 0);
  }

  public static TestCluster withLeaves(Path folder, int leafCount) {
    return new TestCluster(folder, leafCount, StorageOptions.DEFAULT);
  }

  /** The node that clients connect to. */
  public Node aggregator() {
    return nodes.getFirst();
  }

  /** Connects as root through Connector/J, with local files allowed. */
  public Connection connect() throws SQLException {
    return connect("mysql", "?allowLoadLocalInfile=true");
  }

  /** Connects as root through the driver of a scheme; the suffix is a database and options. */
  public Connection connect(String scheme, String suffix) throws SQLException {
    String url = "jdbc:%s://127.0.0.1:%d/%s".formatted(scheme, aggregator().mysqlPort(), suffix);
    return DriverManager.getConnection(url, "root", ROOT_PASSWORD);
  }

  /** Stops every node and starts it again on its folder. Connections do not survive this. */
  public void restart() {
    stopNodes();
    startNodes();
  }

  private void startNodes() {
    startNode("aggregator", leafCount == 0 ? Role.ALL : Role.AGGREGATOR, List.of());
    for (int leaf = 0; leaf < leafCount; leaf++) {
      startNode(
          "leaf-" + leaf, Role.LEAF, List.of(new Address("127.0.0.1", aggregator().nodePort())));
    }
  }

  private void startNode(String name, Role role, List<Address> join) {
    NodeConfig config =
        new NodeConfig(
            folder.resolve(name),
            role,
            InetAddress.ofLiteral("127.0.0.1"),
            Ports.ANY_FREE,
            ClusterOptions.joining(join, name),
            BackupSettings.NONE,
            SECRETS,
            storage,
            SCAN_THREADS,
            MEMORY_BYTES,
            NodeConfig.DEFAULT_ROWSTORE_PERCENT);
    nodes.add(Node.start(config));
    nodes.getLast().awaitReady();
  }

  private void stopNodes() {
    nodes.reversed().forEach(Node::close);
    nodes.clear();
  }

  @Override
  public void close() {
    stopNodes();
  }
}
