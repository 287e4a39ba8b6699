package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Claim;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.leader.LeaderCalls;
import io.teraleaf.cluster.leader.LeaderLink;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.peers.Peers;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.time.HybridClock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** The cluster as an aggregator knows it. Any thread may call any method; readers take no lock. */
public final class Directory {
  private final Standing standing;
  private final Contacts contacts;
  private final Peers peers;
  private final LeaderLink link;
  private final LeaderCalls calls;
  private final Oracle oracle;

  /** One change at a time, as the catalog has one mark for each aggregator. */
  private final ReentrantLock changing = new ReentrantLock(true);

  public Directory(
      Standing standing, Contacts contacts, Peers peers, LeaderLink link, HybridClock clock) {
    this.standing = standing;
    this.contacts = contacts;
    this.peers = peers;
    this.link = link;
    calls = new LeaderCalls(link);
    oracle = new Oracle(standing, clock, link);
  }

  /** It has every change that has returned anywhere, if the lease is held. */
  public Catalog catalog() {
    return standing.catalog();
  }

  /** The catalog as users see it. */
  public Catalog visibleCatalog() {
    return standing.visible();
  }

  /** Fails with 1429 while this node is no member. */
  public NodeEntry self() {
    return catalog().node(standing.self()).orElseThrow(Directory::outOfTouch);
  }

  /** That of this life of this aggregator. */
  public Claim claim() {
    return new Claim(standing.self(), standing.life());
  }

  public Peers peers() {
    return peers;
  }

  public LeaderLink leader() {
    return link;
  }

  public Oracle oracle() {
    return oracle;
  }

  /** Asks the leader. */
  public ClusterView view() {
    return calls.view();
  }

  public boolean holdsLease() {
    return standing.holdsLease();
  }

  /** Fails with 1429 if no lease comes in time. */
  public void awaitLease() {
    if (!standing.holdsLease() && !standing.await(Timing.PATIENCE, standing::holdsLease)) {
      throw outOfTouch();
    }
  }

  private static SqlException outOfTouch() {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE,
        "This aggregator is out of touch with the cluster's leader, or no majority of the voting"
            + " aggregators is up");
  }

  /** Rises whenever the lease is renewed after it had ended. */
  public long leaseLapses() {
    return standing.lapses();
  }

  /** Gives the same catalog if no newer one comes in time. */
  public Catalog awaitNewer(Catalog seen, Duration limit) {
    if (!standing.await(limit, () -> catalog().version() > seen.version()) && standing.isClosed()) {
      throw new SqlException(ErrorCode.SHUTTING_DOWN, "Server shutdown in progress");
    }
    return catalog();
  }

  /** The listener runs after a new catalog, a new lease or a lost contact, and must not block. */
  public void onChange(Runnable listener) {
    standing.onChange(listener);
  }

  /** The same member while the contact is unbroken. Error 1429 if no new one can be made. */
  public Member contact(UUID leaf) {
    return contacts.with(leaf);
  }

  /** Empty if the leaf is offline or cannot be reached. */
  public Optional<Member> online(UUID leaf) {
    try {
      return catalog().node(leaf).filter(NodeEntry::online).map(_ -> contact(leaf));
    } catch (SqlException _) {
      return Optional.empty();
    }
  }

  /** Those that are online. */
  public List<NodeEntry> otherAggregators() {
    return catalog().aggregators().stream()
        .filter(node -> node.online() && !node.id().equals(standing.self()))
        .toList();
  }

  /**
   * Makes changes as one, and returns once every node has them or has lost its lease.
   *
   * @param changes asked again if the catalog has moved on meanwhile; it may fail, or give none
   * @return the catalog with the changes; a later one only if an answer was lost
   */
  public Catalog change(Function<Catalog, List<CatalogChange>> changes) {
    awaitLease();
    Catalog seen = catalog();
    Catalog changed = commit(changes);
    if (changed.version() != seen.version()) {
      spread(changed);
    }
    return changed;
  }

  private Catalog commit(Function<Catalog, List<CatalogChange>> changes) {
    changing.lock();
    try {
      long deadline = System.nanoTime() + Timing.PATIENCE.toNanos();
      Catalog base = catalog();
      do {
        List<CatalogChange> made = changes.apply(base);
        if (made.isEmpty()) {
          return base;
        }
        long mark = ThreadLocalRandom.current().nextLong();
        base = swap(base, base.after(new CatalogChange.Mark(standing.self(), mark)).after(made));
        if (Objects.equals(base.marks().get(standing.self()), mark)) {
          return base;
        }
        if (base.node(standing.self()).isEmpty()) {
          throw new SqlException(
              ErrorCode.NODE_UNAVAILABLE,
              "This aggregator has left the cluster; the change may or may not be made");
        }
      } while (System.nanoTime() - deadline < 0);
      throw new SqlException(
          ErrorCode.LOCK_WAIT_TIMEOUT,
          "Lock wait timeout exceeded: other changes to the catalog kept coming first");
    } finally {
      changing.unlock();
    }
  }

  private Catalog swap(Catalog base, Catalog next) {
    try {
      return calls.swap(base.revision(), next);
    } catch (SqlException e) {
      throw e.code() == ErrorCode.NODE_UNAVAILABLE
          ? new SqlException(e.code(), e.getMessage() + "; the change may or may not be made", e)
          : e;
    }
  }

  private void spread(Catalog changed) {
    awaitSpread();
    standing.await(
        Timing.PATIENCE, () -> catalog().version() >= changed.version() || !holdsLease());
  }

  /** Returns once every node has this node's catalog, or has lost its lease. */
  public void awaitSpread() {
    try {
      calls.awaitNodes();
    } catch (SqlException _) {
      // The change stands. No leader has been found for longer than any lease lasts.
    }
  }
}
