package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.leader.Candidate;
import io.teraleaf.cluster.leader.Grant;
import io.teraleaf.cluster.leader.Heartbeat;
import io.teraleaf.cluster.leader.LeaderCalls;
import io.teraleaf.cluster.leader.LeaderLink;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.cluster.replication.Authority;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps a node in the cluster: it reports to the leader, and acts on each answer. */
public final class Heartbeats implements Authority, AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Heartbeats.class.getName());

  private final Standing standing;
  private final HybridClock clock;
  private final Peers peers;
  private final Timing timing;
  private final Worker worker;
  private final LeaderLink link;
  private final LeaderCalls calls;
  private final Readiness readiness;
  private final Semaphore left = new Semaphore(0);
  private volatile boolean handingOver;
  private volatile boolean started;

  // Only the worker uses these.
  private long heard;
  private boolean stuck;
  private boolean contested;
  private String lastTrouble = "";

  public Heartbeats(Standing standing, HybridClock clock, Peers peers, Timing timing) {
    this.standing = standing;
    this.clock = clock;
    this.peers = peers;
    this.timing = timing;
    worker = new Worker("heartbeats", timing.interval());
    link = new LeaderLink(standing.self(), peers, timing, worker::wake);
    calls = new LeaderCalls(link);
    readiness = new Readiness(standing, calls);
  }

  /** The candidate is null on a node that is only a leaf. */
  public void start(NodeWork work, @Nullable Candidate candidate) {
    link.start(candidate);
    started = true;
    worker.start(() -> beat(work));
  }

  public LeaderLink link() {
    return link;
  }

  public Readiness readiness() {
    return readiness;
  }

  private boolean beat(NodeWork work) {
    boolean leaving = standing.isClosed();
    try {
      if (leaving) {
        leave(work);
      } else {
        exchange(work);
      }
    } catch (SqlException e) {
      if (!standing.isClosed()) {
        suffer(e);
      }
    } finally {
      if (leaving) {
        left.release();
      }
    }
    return !leaving;
  }

  private void exchange(NodeWork work) {
    Heartbeat beat = describe(work, stuck ? Heartbeat.State.STUCK : Heartbeat.State.WORKING);
    long sentNanos = System.nanoTime();
    Grant grant = link.heartbeat(beat);
    clock.observe(grant.clock());
    try {
      if (grant.catalog() != null || stuck) {
        apply(work, Objects.requireNonNullElse(grant.catalog(), standing.catalog()));
      }
      if (grant.leaseNanos() > 0) {
        standing.renew(sentNanos + grant.leaseNanos());
      }
      work.releaseBefore(grant.oldestInUse());
    } finally {
      heard = grant.clock();
      if (grant.awaited()) {
        worker.wake();
      }
    }
    if (!lastTrouble.isEmpty()) {
      lastTrouble = "";
      LOG.log(System.Logger.Level.INFO, "This node is in touch with the cluster's leader");
    }
    readiness.check(work);
  }

  private Heartbeat describe(NodeWork work, Heartbeat.State state) {
    Catalog catalog = standing.catalog();
    long oldestInUse = work.oldestInUse();
    return new Heartbeat(
        handingOver ? work.entry().withDuty(NodeEntry.Duty.HANDING_OVER) : work.entry(),
        state,
        contested,
        standing.hasJoined()
            ? new Heartbeat.KnownCatalog(catalog.clusterId(), catalog.revision())
            : null,
        clock.next(),
        heard,
        oldestInUse,
        work.reports());
  }

  /** Statements see the catalog even if it cannot be stored, but no lease comes with it then. */
  private void apply(NodeWork work, Catalog next) {
    Catalog previous = standing.catalog();
    stuck = true;
    try {
      peers.learn(next);
      disconnectWhatHasEnded(previous, next);
      work.apply(next);
      stuck = false;
    } finally {
      standing.show(next);
      standing.limit();
    }
  }

  /** An aggregator's open transactions end with its connections. */
  private void disconnectWhatHasEnded(Catalog previous, Catalog next) {
    for (NodeEntry node : previous.nodes()) {
      if (node.id().equals(standing.self()) || next.isOnline(node.id(), node.life())) {
        continue;
      }
      if (next.node(node.id()).filter(now -> now.life() != node.life()).isPresent()) {
        peers
            .connected(node.id())
            .filter(peer -> peer.life() == node.life())
            .ifPresent(peer -> peer.connection().close());
      } else if (node.online() && node.role().isAggregator()) {
        peers.disconnect(node.id());
      }
    }
  }

  private void suffer(SqlException trouble) {
    contested |= trouble.code() == ErrorCode.IDENTITY_IN_USE;
    boolean refused =
        trouble.code() == ErrorCode.ACCESS_DENIED || trouble.code() == ErrorCode.BAD_HANDSHAKE;
    if (refused) {
      standing.revoke();
    }
    // Such as a full disk, on a node that leads and so has nobody else to wait for.
    boolean ownFault = link.local().isPresent() && trouble.code() != ErrorCode.NODE_UNAVAILABLE;
    if (refused || ownFault) {
      readiness.refuse(trouble);
    }
    if (!trouble.getMessage().equals(lastTrouble) && (refused || stuck || !standing.holdsLease())) {
      lastTrouble = trouble.getMessage();
      LOG.log(System.Logger.Level.WARNING, "This node has no lease: " + lastTrouble);
    }
  }

  /** Spares the others the wait for this node's lease. A leader's would end with its term. */
  private void leave(NodeWork work) {
    if (link.local().isEmpty() && standing.catalog().isOnline(standing.self(), standing.life())) {
      link.heartbeat(describe(work, Heartbeat.State.LEAVING));
    }
  }

  /** Has the leader give others what this node leads, and waits for that. */
  public void handOver(Duration limit, IntSupplier runningFragments) {
    if (standing.catalog().nodes().size() > 1) {
      handingOver = true;
      worker.wake();
      new HandoverWait(standing, calls, runningFragments, limit).run();
    }
  }

  @Override
  public boolean holdsLease() {
    return standing.holdsLease();
  }

  @Override
  public Optional<Placement> changeInSync(
      PartitionId partition, Placement seen, List<UUID> inSync) {
    return calls.changeInSync(partition, seen.revision(), inSync);
  }

  @Override
  public void reportSoon() {
    worker.wake();
  }

  /** Gives up the lease, and tells the leader if that can be done soon. */
  public void stop() {
    standing.close();
    link.close();
    readiness.refuse(new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress"));
    worker.wake();
    try {
      if (started && !left.tryAcquire(timing.answer().toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.log(System.Logger.Level.DEBUG, "The leader was not told that this node stops");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Comes after {@link #stop} and the closing of the transport. */
  @Override
  public void close() {
    worker.close();
  }
}
