package io.teraleaf.server;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.hardware.Processors;
import io.teraleaf.server.config.ClientTlsFiles;
import io.teraleaf.server.config.ClusterOptions;
import io.teraleaf.server.config.ConsoleOptions;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Ports;
import io.teraleaf.server.config.Secrets;
import io.teraleaf.server.node.Node;
import io.teraleaf.server.variable.SlowLogDefaults;
import io.teraleaf.storage.StorageOptions;
import java.net.InetAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Consumer;

/** One node, or an aggregator and its leaves, in this process and on free loopback ports. */
public final class TestCluster implements AutoCloseable {
  public static final String ROOT_PASSWORD = "root password";

  private static final Secrets SECRETS = new Secrets(ROOT_PASSWORD, "cluster secret");
  private static final Processors TWO_CORES = Processors.of(2);
  private static final long MEMORY_BYTES = 512L << 20;

  private final Path folder;
  private final int leafCount;
  private final StorageOptions storage;
  private final BackupSettings backups;
  private final SequencedMap<String, Node> nodes = new LinkedHashMap<>();

  private Optional<ClientTlsFiles> clientTls = Optional.empty();

  /** With no leaves, one node has both roles. */
  public TestCluster(Path folder, int leafCount, StorageOptions storage) {
    this(folder, leafCount, storage, BackupSettings.NONE);
  }

  public TestCluster(Path folder, int leafCount, StorageOptions storage, BackupSettings backups) {
    this(folder, leafCount, storage, backups, TestCluster::startNodes);
  }

  private TestCluster(
      Path folder,
      int leafCount,
      StorageOptions storage,
      BackupSettings backups,
      Consumer<TestCluster> starter) {
    this.backups = backups;
    this.folder = folder;
    this.leafCount = leafCount;
    this.storage = storage;
    starter.accept(this);
  }

  /**
   * Starts a catalog's nodes at their addresses, on the folders of their hosts' names, and does not
   * wait for them. The first must be an aggregator.
   */
  public static TestCluster reopen(Path folder, List<NodeEntry> entries, BackupSettings backups) {
    List<Address> join =
        entries.stream()
            .filter(node -> node.role().isAggregator())
            .map(NodeEntry::address)
            .toList();
    return new TestCluster(
        folder,
        0,
        StorageOptions.DEFAULT,
        backups,
        cluster -> {
          for (NodeEntry node : entries) {
            Ports ports = new Ports(0, 0, node.address().port());
            List<Address> others =
                join.stream().filter(other -> !other.equals(node.address())).toList();
            cluster.launch(node.host(), node.role(), node.host(), TWO_CORES, ports, others);
          }
        });
  }

  public void awaitReady() {
    nodes.values().forEach(Node::awaitReady);
  }

  public static TestCluster single(Path folder) {
    return withLeaves(folder, 0);
  }

  public static TestCluster withLeaves(Path folder, int leafCount) {
    return new TestCluster(folder, leafCount, StorageOptions.DEFAULT);
  }

  /** The node that clients connect to. */
  public Node aggregator() {
    return nodes.firstEntry().getValue();
  }

  /** The founder is named {@code aggregator}, and the leaves {@code leaf-0} and so on. */
  public Node node(String name) {
    return requireNonNull(nodes.get(name), name);
  }

  public Connection connectTo(Node aggregator) throws SQLException {
    return connect(aggregator, "mysql", "");
  }

  /** Connects as root through Connector/J, with local files allowed. */
  public Connection connect() throws SQLException {
    return connect("mysql", "?allowLoadLocalInfile=true");
  }

  /** Connects as root through the driver of a scheme; the suffix is a database and options. */
  public Connection connect(String scheme, String suffix) throws SQLException {
    return connect(aggregator(), scheme, suffix);
  }

  private static Connection connect(Node aggregator, String scheme, String suffix)
      throws SQLException {
    return connect(aggregator, scheme, suffix, "root", ROOT_PASSWORD);
  }

  public static Connection connect(
      Node aggregator, String scheme, String suffix, String user, String password)
      throws SQLException {
    String url = "jdbc:%s://127.0.0.1:%d/%s".formatted(scheme, aggregator.mysqlPort(), suffix);
    return DriverManager.getConnection(url, user, password);
  }

  /** Stops every node and starts it again on its folder. Connections do not survive this. */
  public void restart() {
    stopNodes();
    startNodes();
  }

  /** Stops a leaf with no handover, and starts it again on its folder. */
  public void restartLeaf(int leaf) {
    stop("leaf-" + leaf);
    start("leaf-" + leaf, Role.LEAF);
  }

  /** For the nodes that start from now on. */
  public void useClientTls(ClientTlsFiles files) {
    clientTls = Optional.of(files);
  }

  /** Hands nothing over. */
  public void stop(String name) {
    requireNonNull(nodes.remove(name), name).close();
  }

  private void startNodes() {
    start("aggregator", leafCount == 0 ? Role.ALL : Role.AGGREGATOR);
    for (int leaf = 0; leaf < leafCount; leaf++) {
      start("leaf-" + leaf, Role.LEAF);
    }
  }

  /**
   * Starts a node on the folder of its name, which is also its host's, and waits until it is ready.
   */
  public Node start(String name, Role role) {
    return start(name, role, name, TWO_CORES);
  }

  public Node start(String name, Role role, String host, Processors processors) {
    List<Address> join =
        nodes.isEmpty() ? List.of() : List.of(new Address("127.0.0.1", aggregator().nodePort()));
    Node node = launch(name, role, host, processors, Ports.ANY_FREE, join);
    node.awaitReady();
    return node;
  }

  private Node launch(
      String name, Role role, String host, Processors processors, Ports ports, List<Address> join) {
    NodeConfig config =
        new NodeConfig(
            folder.resolve(name),
            role,
            InetAddress.ofLiteral("127.0.0.1"),
            ports,
            clientTls,
            new ConsoleOptions(0, List.of("*.teraleaf.test")),
            ClusterOptions.joining(join, host),
            backups,
            SECRETS,
            SlowLogDefaults.STANDARD,
            storage,
            processors,
            MEMORY_BYTES,
            NodeConfig.DEFAULT_ROWSTORE_PERCENT,
            Duration.ZERO);
    Node node = Node.start(config);
    nodes.put(name, node);
    return node;
  }

  private void stopNodes() {
    nodes.reversed().values().forEach(Node::close);
    nodes.clear();
  }

  @Override
  public void close() {
    stopNodes();
  }
}
