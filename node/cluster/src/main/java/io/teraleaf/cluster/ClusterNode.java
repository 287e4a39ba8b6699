package io.teraleaf.cluster;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.JoinRequest;
import io.teraleaf.cluster.membership.Joiner;
import io.teraleaf.cluster.membership.Reception;
import io.teraleaf.cluster.transaction.Coordinator;
import io.teraleaf.cluster.transport.Address;
import io.teraleaf.cluster.transport.Network;
import io.teraleaf.cluster.transport.Transport;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.Disk;
import io.teraleaf.core.time.HybridClock;
import io.teraleaf.execution.Executor;
import io.teraleaf.execution.pruning.IndexConditions;
import io.teraleaf.storage.StorageEngine;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A running node: the parts that its role calls for, started and stopped in order. */
public final class ClusterNode implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(ClusterNode.class.getName());

  private final ClusterConfig config;
  private final HybridClock clock;
  private final Transport transport;
  private final Executor executor;

  /** What to do on closing, first things first. */
  private final Deque<Runnable> shutdown = new ArrayDeque<>();

  private Address address;
  private @Nullable StorageEngine storage;
  private @Nullable Aggregator aggregator;
  private @Nullable Joiner joiner;
  private volatile boolean closed;

  private ClusterNode(
      ClusterConfig config, InstantSource wall, Network network, Executor executor) {
    this.config = config;
    this.clock = new HybridClock(wall);
    this.transport = new Transport(network, config.secret());
    this.executor = executor;
    this.address = config.bind();
  }

  /**
   * Recovers the folder and listens for other nodes; a leaf goes on to join in the background. The
   * node closes the network, and the caller the executor.
   */
  public static ClusterNode start(
      ClusterConfig config, Disk disk, InstantSource wall, Network network, Executor executor) {
    ClusterNode node = new ClusterNode(config, wall, network, executor);
    try {
      NodeFolder folder = NodeFolder.open(disk, config.folder(), config.role());
      if (config.role().isAggregator()) {
        node.startAggregator(folder);
      } else {
        node.startLeaf(folder);
      }
      return node;
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  private void startAggregator(NodeFolder folder) {
    Directory directory = new Directory(folder, clock);
    LocalLeaf leaf = config.role().isLeaf() ? recoverLeaf(folder) : null;
    Coordinator coordinator = new Coordinator(directory, clock, executor);
    shutdown.addFirst(coordinator::close);
    Reception reception = new Reception(directory, clock, coordinator);
    shutdown.addFirst(reception::close);
    address = transport.listen(config.bind(), reception);
    if (leaf != null) {
      reception.admit(JoinRequest.of(entryOf(leaf), leaf.catalog()), leaf);
    }
    reception.startInviting(transport, address);
    aggregator = new Aggregator(directory, coordinator, clock);
  }

  private void startLeaf(NodeFolder folder) {
    LocalLeaf leaf = recoverLeaf(folder);
    Joiner leafJoiner = new Joiner(transport, leaf, executor, config.join());
    shutdown.addFirst(leafJoiner::close);
    address = transport.listen(config.bind(), leafJoiner::serve);
    leafJoiner.start(entryOf(leaf));
    joiner = leafJoiner;
  }

  private LocalLeaf recoverLeaf(NodeFolder folder) {
    StorageEngine engine =
        new StorageEngine(
            folder.disk(),
            clock,
            config.storageMemory(),
            config.rowstoreMemory(),
            IndexConditions::compile,
            config.storage());
    shutdown.addFirst(engine::close);
    storage = engine;
    return new LocalLeaf(folder, engine, clock, executor);
  }

  private NodeEntry entryOf(LocalLeaf leaf) {
    return new NodeEntry(
        leaf.id(), config.role(), 0, address, "", "", config.cores(), true, NodeEntry.Duty.SERVING);
  }

  /** Where the node listens for other nodes, with the actual port. */
  public Address address() {
    return address;
  }

  /** An aggregator is ready once started, and a leaf for as long as it is joined. */
  public boolean isReady() {
    return !closed && (joiner == null || joiner.isJoined());
  }

  /** Waits until the node is first ready, or fails with the reason why a leaf was refused. */
  public void awaitReady() {
    if (joiner != null) {
      joiner.awaitFirstJoin();
    }
  }

  /** Empty on a node that is only a leaf. */
  public Optional<Aggregator> aggregator() {
    return Optional.ofNullable(aggregator);
  }

  public ClusterStats stats() {
    return new ClusterStats(
        Optional.ofNullable(storage).map(StorageEngine::stats),
        aggregator().map(Aggregator::lockCounts),
        transport.traffic().sentBytes(),
        transport.traffic().receivedBytes());
  }

  /** Ends the node's connections, which aborts open transactions, and then closes its files. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    shutdown.addFirst(transport::close);
    for (Runnable step : shutdown) {
      try {
        step.run();
      } catch (SqlException e) {
        LOG.log(System.Logger.Level.WARNING, "While shutting down: " + e.getMessage());
      }
    }
  }
}
