package io.teraleaf.server.node;

import static java.util.Objects.requireNonNull;

import io.prometheus.client.CollectorRegistry;
import io.teraleaf.cluster.ClusterConfig;
import io.teraleaf.cluster.ClusterNode;
import io.teraleaf.cluster.ClusterStats;
import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.backup.Backups;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.consensus.RatisConsensus;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.transaction.LockCounts;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.TcpNetwork;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.io.LocalDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.scan.ScanCounts;
import io.teraleaf.execution.spill.SpillFolder;
import io.teraleaf.server.backup.FolderStore;
import io.teraleaf.server.config.NodeConfig;
import io.teraleaf.server.config.Release;
import io.teraleaf.server.console.Console;
import io.teraleaf.server.metrics.ClusterMetrics;
import io.teraleaf.server.metrics.DiskMetrics;
import io.teraleaf.server.metrics.ProcessorMetrics;
import io.teraleaf.server.metrics.Readings;
import io.teraleaf.storage.StorageStats;
import io.teraleaf.storage.table.TableStats;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A running node: its part in the cluster and, on an aggregator, the MySQL port. Several can share
 * one process. Starting and closing block, so neither may run on an event loop.
 */
public final class Node implements AutoCloseable {
  /** Together less than the 30 seconds that Kubernetes allows a pod by default. */
  private static final Duration DRAIN_LIMIT = Duration.ofSeconds(5);

  private static final Duration HAND_OVER_LIMIT = Duration.ofSeconds(20);

  private final NodeConfig config;
  private final NodeMemory memory;
  private final Executor executor;
  private final Optional<NodeTls> tls;
  private final ClusterNode cluster;
  private final CollectorRegistry metrics = new CollectorRegistry();
  private volatile @Nullable SqlEndpoint endpoint;

  private volatile boolean stopping;

  private Node(
      NodeConfig config,
      NodeMemory memory,
      Executor executor,
      Optional<NodeTls> tls,
      ClusterNode cluster) {
    this.tls = tls;
    this.config = config;
    this.memory = memory;
    this.executor = executor;
    this.cluster = cluster;
    metrics.register(Readings.collector(this::read));
  }

  /** Recovers the data folder and opens the ports. A leaf goes on to join in the background. */
  public static Node start(NodeConfig config) {
    return start(config, new LocalDisk());
  }

  public static Node start(NodeConfig config, Disk disk) {
    NodeMemory memory = NodeMemory.of(config);
    ClusterConfig clusterConfig =
        new ClusterConfig(
            config.data(),
            config.role(),
            new Address(config.host(), config.ports().node()),
            config.cluster().advertise(),
            config.cluster().join(),
            config.secrets().clusterSecret(),
            config.cluster().hostName(),
            config.cluster().zone(),
            config.processors(),
            config.cluster().redundancyDelay(),
            config.storage(),
            memory.storage(),
            memory.rowstore(),
            Timing.DEFAULT);
    Optional<NodeTls> tls = config.cluster().tls().map(files -> new NodeTls("node", files::read));
    SpillFolder spill =
        new SpillFolder(
            disk, config.data().resolve("spill"), config.data().toFile()::getUsableSpace);
    Executor executor = new Executor(config.processors().threads(), memory.queries(), spill);
    try {
      ClusterNode cluster =
          ClusterNode.start(
              clusterConfig,
              disk,
              InstantSource.system(),
              new TcpNetwork(tls.map(NodeTls::certificates)),
              RatisConsensus.FACTORY,
              executor);
      Node node = new Node(config, memory, executor, tls, cluster);
      node.begin();
      return node;
    } catch (RuntimeException e) {
      executor.close();
      tls.ifPresent(NodeTls::close);
      throw e;
    }
  }

  private void begin() {
    try {
      executor.spillFolder().clearLeftovers();
      cluster.aggregator().ifPresent(this::serveClients);
    } catch (RuntimeException e) {
      cluster.close();
      throw e;
    }
  }

  private void serveClients(Aggregator aggregator) {
    Backups backups = new Backups(aggregator, cluster.exports(), config.backup(), FolderStore::new);
    endpoint = new SqlEndpoint(config, aggregator, backups, executor, memory, metrics);
  }

  /** Waits until the node is first ready, or fails with the reason why a leaf was refused. */
  public void awaitReady() {
    cluster.awaitReady();
  }

  public boolean isReady() {
    return !stopping && cluster.isReady();
  }

  public int mysqlPort() {
    return requireNonNull(endpoint, "a leaf has no MySQL port").port();
  }

  /** Empty on a leaf. */
  public Optional<Console> console() {
    return Optional.ofNullable(endpoint).map(SqlEndpoint::console);
  }

  public int nodePort() {
    return cluster.address().port();
  }

  /** For a node that is an aggregator. */
  public Catalog catalog() {
    return cluster.aggregator().orElseThrow().catalog();
  }

  public CollectorRegistry metrics() {
    return metrics;
  }

  private void read(Readings out) {
    out.gauge("ready", isReady() ? 1 : 0, "Whether the node is ready.");
    out.gauges("build_info", "version", Map.of(Release.VERSION, 1L), "The release, as a label.");
    readScans(out, executor.scanCounts());
    DiskMetrics.read(config.data(), out);
    SpillFolder spill = executor.spillFolder();
    out.gauge("spill_bytes", spill.usedBytes(), "Size of the files that queries have spilled.");
    out.counter("spilled_bytes_total", spill.writtenBytes(), "Bytes that queries have spilled.");
    out.counter(
        "compiled_expressions_total",
        executor.compiledExpressions(),
        "Expressions of queries compiled to bytecode.");
    out.gauges(
        "memory_used_bytes",
        "budget",
        memory.byName(MemoryBudget::usedBytes),
        "Heap charged to each budget.");
    out.gauges(
        "memory_limit_bytes",
        "budget",
        memory.byName(MemoryBudget::limitBytes),
        "The size of each budget.");
    ClusterStats stats = cluster.stats();
    out.counters(
        "node_traffic_bytes_total",
        "direction",
        Map.of("sent", stats.sentBytes(), "received", stats.receivedBytes()),
        "Bytes exchanged with other nodes.");
    stats
        .resolver()
        .ifPresent(resolver ->
            out.counter(
                "in_doubt_resolved_total",
                resolver.settled(),
                "Prepared transactions settled after a failure."));
    stats.replication().ifPresent(copies -> ClusterMetrics.readReplication(out, copies));
    stats.locks().ifPresent(locks -> readLocks(out, locks));
    stats.storage().ifPresent(storage -> readStorage(out, storage));
    if (config.role().isLeaf()) {
      out.gauge(
          "fragments_running",
          cluster.runningFragments(),
          "Parts of queries that run on this leaf.");
      ProcessorMetrics.read(out, config.processors());
    }
    tls.ifPresent(certificates -> certificates.read(out));
    Optional.ofNullable(endpoint).ifPresent(clients -> clients.read(out));
  }

  private static void readScans(Readings out, ScanCounts scans) {
    out.counter("rows_scanned_total", scans.rowsScanned(), "Rows read by this node's scans.");
    out.counter("segments_scanned_total", scans.segmentsScanned(), "Segments that they read in.");
    out.counter("segments_skipped_total", scans.segmentsSkipped(), "Segments that they ruled out.");
  }

  private static void readLocks(Readings out, LockCounts locks) {
    out.counter("lock_waits_total", locks.waits(), "Statements that waited for a row lock.");
    out.counter("lock_timeouts_total", locks.timeouts(), "Waits for a row lock that timed out.");
    out.counter("deadlocks_total", locks.deadlocks(), "Transactions ended to break a deadlock.");
  }

  private static void readStorage(Readings out, StorageStats storage) {
    TableStats tables = storage.tables();
    out.gauge("partitions", storage.partitions(), "Partitions on this leaf.");
    out.gauge("segments", tables.segments(), "Segments of all tables.");
    out.gauge("sorted_runs", tables.runs(), "Sorted runs that the segments form.");
    out.gauge("segment_rows", tables.segmentRows(), "Rows in segments.");
    out.gauge("segment_bytes", tables.segmentBytes(), "Size of the segment files.");
    out.gauge("buffered_rows", tables.bufferedRows(), "Rows not yet in a segment.");
    out.gauge("dead_rows", tables.deadRows(), "Deleted rows and old versions that take room.");
    out.gauge("log_bytes", storage.logBytes(), "Log that a restart would replay.");
    out.counter("log_syncs_total", storage.logSyncs(), "Syncs of a log, each for many commits.");
    out.counter(
        "log_sync_seconds_total", Duration.ofNanos(storage.logSyncNanos()), "Time in those syncs.");
    out.counter("flushes_total", storage.flushes(), "Row buffers turned into segments.");
    out.counter("merges_total", storage.merges(), "Merges of segments.");
    out.counter("checkpoints_total", storage.checkpoints(), "Checkpoints.");
    out.counter(
        "background_failures_total",
        storage.backgroundFailures(),
        "Flushes, merges and checkpoints that failed.");
  }

  /**
   * Turns unready, lets the clients finish and hands over what the node leads, so that closing it
   * then fails no statement elsewhere. Closing cuts this short.
   */
  public void prepareToStop() {
    stopping = true;
    Optional.ofNullable(endpoint).ifPresent(clients -> clients.drain(DRAIN_LIMIT));
    cluster.handOver(HAND_OVER_LIMIT);
  }

  /** Disconnects the clients, which rolls back their transactions, and closes the files. */
  @Override
  public void close() {
    Optional.ofNullable(endpoint).ifPresent(SqlEndpoint::close);
    cluster.close();
    executor.close();
    tls.ifPresent(NodeTls::close);
  }
}
