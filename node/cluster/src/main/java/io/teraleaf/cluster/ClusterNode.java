package io.teraleaf.cluster;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.backup.export.Exports;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.cluster.exchange.Exchanges;
import io.teraleaf.cluster.identity.NodeFolder;
import io.teraleaf.cluster.leader.Candidate;
import io.teraleaf.cluster.leader.Post;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.membership.Contacts;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.membership.Heartbeats;
import io.teraleaf.cluster.membership.NodeWork;
import io.teraleaf.cluster.membership.Standing;
import io.teraleaf.cluster.peers.Mesh;
import io.teraleaf.cluster.remote.LeafServer;
import io.teraleaf.cluster.remote.RemoteLeaves;
import io.teraleaf.cluster.replication.Copies;
import io.teraleaf.cluster.settlement.Resolver;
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
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** A running node: the parts that its role calls for, started and stopped in order. */
public final class ClusterNode implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(ClusterNode.class.getName());

  private record LeafParts(
      StorageEngine engine, Copies copies, LocalLeaf leaf, Resolver resolver) {}

  private final ClusterConfig config;
  private final NodeFolder folder;
  private final long life = ThreadLocalRandom.current().nextLong();
  private final HybridClock clock;
  private final Transport transport;
  private final Executor executor;
  private final Mesh mesh;
  private final Exchanges exchanges;
  private final RemoteLeaves remoteLeaves;
  private final Standing standing;
  private final Heartbeats heartbeats;
  private final Address address;
  private final Optional<LeafParts> leafParts;
  private final Optional<Aggregator> aggregator;
  private final Exports exports;

  /** What to do on closing, first things first. */
  private final Deque<Runnable> shutdown;

  private ClusterNode(
      ClusterConfig config,
      NodeFolder folder,
      HybridClock clock,
      Transport transport,
      Consensus.Factory consensus,
      Executor executor,
      Deque<Runnable> shutdown) {
    this.config = config;
    this.folder = folder;
    this.clock = clock;
    this.transport = transport;
    this.executor = executor;
    this.shutdown = shutdown;
    Optional<Catalog> stored = folder.loadCatalog();
    mesh = new Mesh(transport, id(), life, config.role(), folder.clusterId(), config.join());
    stored.ifPresent(mesh::learn);
    exchanges = new Exchanges(id(), mesh);
    remoteLeaves = new RemoteLeaves(exchanges, clock);
    standing = new Standing(id(), life, stored);
    heartbeats = new Heartbeats(standing, clock, mesh, config.timing());
    leafParts = config.role().isLeaf() ? Optional.of(startLeaf()) : Optional.empty();
    aggregator = config.role().isAggregator() ? Optional.of(startAggregator()) : Optional.empty();
    exports = new Exports(id(), mesh, clock, copies().orElse(null));
    address = mesh.listen(config.bind(), config.advertise());
    shutdown.addFirst(heartbeats::close);
    // Only now, as a node that is still recovering must not be elected.
    Candidate candidate =
        aggregator.isPresent() ? openCandidate(consensus, stored.isEmpty()) : null;
    shutdown.addFirst(transport::close);
    shutdown.addFirst(heartbeats::stop);
    heartbeats.start(new Work(), candidate);
    if (candidate != null && candidate.isSoleVoter()) {
      awaitReady();
    }
  }

  /**
   * Recovers the folder and listens for other nodes. An aggregator that has the only vote is ready
   * on return; any other node goes on to join in the background. The node closes the network, and
   * the caller the executor.
   */
  public static ClusterNode start(
      ClusterConfig config,
      Disk disk,
      InstantSource wall,
      Network network,
      Consensus.Factory consensus,
      Executor executor) {
    Transport transport = new Transport(network, config.secret());
    Deque<Runnable> shutdown = new ArrayDeque<>();
    try {
      NodeFolder folder = NodeFolder.open(disk, config.folder(), config.role());
      return new ClusterNode(
          config, folder, new HybridClock(wall), transport, consensus, executor, shutdown);
    } catch (RuntimeException e) {
      shutdown.addFirst(transport::close);
      runAll(shutdown);
      throw e;
    }
  }

  private Candidate openCandidate(Consensus.Factory consensus, boolean neverJoined) {
    Post post = new Post(id(), life, clock, mesh, config.timing(), config.redundancyDelay());
    Candidate candidate =
        new Candidate(post, consensus, folder, neverJoined && config.join().isEmpty());
    shutdown.addFirst(candidate::close);
    return candidate;
  }

  private LeafParts startLeaf() {
    StorageEngine engine =
        new StorageEngine(
            folder.disk(),
            clock,
            config.storageMemory(),
            config.rowstoreMemory(),
            IndexConditions::compile,
            config.storage());
    shutdown.addFirst(engine::close);
    Copies copies = new Copies(folder, engine, mesh, life, heartbeats);

    LocalLeaf leaf = new LocalLeaf(id(), copies, clock, executor, exchanges);
    var _ = new LeafServer(mesh, leaf, executor, exchanges);
    Resolver resolver = new Resolver(leaf, other -> remoteLeaves.over(mesh.dial(other)));
    shutdown.addFirst(resolver::close);
    // Closing these first ends the resolver's waits for a lease.
    shutdown.addFirst(copies::close);
    resolver.start();
    return new LeafParts(engine, copies, leaf, resolver);
  }

  private Aggregator startAggregator() {
    Contacts contacts =
        new Contacts(standing, mesh, leafParts.map(LeafParts::leaf), remoteLeaves::over);
    Directory directory = new Directory(standing, contacts, mesh, heartbeats.link(), clock);
    Coordinator coordinator = new Coordinator(directory, clock, executor, exchanges);
    shutdown.addFirst(coordinator::close);
    return new Aggregator(directory, coordinator);
  }

  public UUID id() {
    return folder.nodeId();
  }

  /** Where the node listens for other nodes, with the actual port. */
  public Address address() {
    return address;
  }

  /** See {@link Readiness}. */
  public boolean isReady() {
    return heartbeats.readiness().isReady();
  }

  /** Waits until the node is first ready, or fails with the reason why it was refused. */
  public void awaitReady() {
    heartbeats.readiness().await();
  }

  /** Empty on a node that is only a leaf. */
  public Optional<Aggregator> aggregator() {
    return aggregator;
  }

  /** Empty on a node that is only an aggregator. */
  public Optional<Copies> copies() {
    return leafParts.map(LeafParts::copies);
  }

  public Exports exports() {
    return exports;
  }

  public ClusterStats stats() {
    return new ClusterStats(
        leafParts.map(parts -> parts.engine().stats()),
        copies().map(Copies::stats),
        leafParts.map(parts -> parts.resolver().counts()),
        aggregator.map(Aggregator::lockCounts),
        transport.traffic().sentBytes(),
        transport.traffic().receivedBytes());
  }

  /**
   * Waits until the node leads nothing that another could, and its running fragments have ended. It
   * never fails, and {@link #close} ends it.
   */
  public void handOver(Duration limit) {
    heartbeats.handOver(limit, this::runningFragments);
  }

  public int runningFragments() {
    return leafParts.map(parts -> parts.leaf().runningFragments()).orElse(0);
  }

  /**
   * Gives up the lease, ends the connections and so all open transactions, and closes the files.
   */
  @Override
  public synchronized void close() {
    runAll(shutdown);
  }

  private static void runAll(Deque<Runnable> steps) {
    while (!steps.isEmpty()) {
      try {
        steps.removeFirst().run();
      } catch (SqlException e) {
        LOG.log(System.Logger.Level.WARNING, "While shutting down: " + e.getMessage());
      }
    }
  }

  private final class Work implements NodeWork {
    private List<NodeEntry> storedNodes = List.of();

    @Override
    public NodeEntry entry() {
      return new NodeEntry(
          id(),
          config.role(),
          life,
          mesh.address(),
          config.host(),
          config.zone(),
          config.processors(),
          true,
          NodeEntry.Duty.SERVING);
    }

    @Override
    public List<CopyReport> reports() {
      // A new primary is reported at once, and may have transactions in doubt.
      leafParts.ifPresent(parts -> parts.resolver().wake());
      return copies().map(Copies::reports).orElse(List.of());
    }

    @Override
    public long oldestInUse() {
      return aggregator.map(own -> own.coordinator().oldestTimestampInUse()).orElse(Long.MAX_VALUE);
    }

    @Override
    public void apply(Catalog catalog) {
      if (leafParts.isPresent()) {
        leafParts.get().copies().apply(catalog);
      } else if (!catalog.nodes().equals(storedNodes)) {
        folder.storeCatalog(catalog);
        storedNodes = catalog.nodes();
      }
    }

    @Override
    public void releaseBefore(long timestamp) {
      copies().ifPresent(copies -> copies.releaseBefore(timestamp));
    }
  }
}
