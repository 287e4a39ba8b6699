package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.threads.Changes;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * A node's catalog and its lease. While the lease is held, the leader takes nothing away that the
 * catalog gives this node, and completes no change that the catalog lacks. Readers take no lock.
 *
 * <pre>
 * none    -> held     a grant, once its catalog is applied
 * held    -> none     the time passes, or the leader refuses the node
 * any     -> endless  while this node is the only aggregator, as no other can lead
 * any     -> closed   the node stops
 * </pre>
 */
public final class Standing {
  /** Stands in until a new node is sent its first. */
  private static final Catalog NO_CATALOG = Catalog.empty(new UUID(0, 0));

  private final UUID self;
  private final long life;
  private final Changes changes = new Changes();
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
  private final AtomicLong lapses = new AtomicLong();
  private volatile Catalog catalog;
  private volatile Catalog visible;
  private volatile long leaseEndNanos = System.nanoTime();
  private volatile boolean endless;
  private volatile boolean closed;

  public Standing(UUID self, long life, Optional<Catalog> stored) {
    this.self = self;
    this.life = life;
    catalog = stored.orElse(NO_CATALOG);
    visible = catalog.visible();
  }

  UUID self() {
    return self;
  }

  long life() {
    return life;
  }

  Catalog catalog() {
    return catalog;
  }

  Catalog visible() {
    return visible;
  }

  boolean hasJoined() {
    return !catalog.clusterId().equals(NO_CATALOG.clusterId());
  }

  void show(Catalog next) {
    visible = next.visible();
    catalog = next;
    announce();
  }

  public boolean holdsLease() {
    return (endless || System.nanoTime() - leaseEndNanos < 0) && !closed;
  }

  /** Rises whenever the lease is renewed after it had ended. */
  long lapses() {
    return lapses.get();
  }

  /** The catalog that came with the grant has been applied. */
  void renew(long endNanos) {
    boolean lapsed = !holdsLease();
    if (lapsed) {
      lapses.incrementAndGet();
    }
    if (endNanos - leaseEndNanos > 0) {
      leaseEndNanos = endNanos;
    }
    endless = catalog.aggregators().size() == 1 && isOnlineAggregator();
    if (lapsed) {
      announce();
    }
  }

  private boolean isOnlineAggregator() {
    return catalog.aggregators().stream()
        .anyMatch(node -> node.id().equals(self) && node.life() == life && node.online());
  }

  /** For a catalog that came without a lease. */
  void limit() {
    if (catalog.aggregators().size() > 1) {
      endless = false;
    }
  }

  void revoke() {
    endless = false;
    leaseEndNanos = System.nanoTime();
    announce();
  }

  void onChange(Runnable listener) {
    listeners.add(listener);
  }

  void announce() {
    changes.announce();
    listeners.forEach(Runnable::run);
  }

  /** Tells whether a condition on the catalog or the lease came true before the limit or a stop. */
  boolean await(Duration limit, BooleanSupplier condition) {
    changes.await(limit, () -> closed || condition.getAsBoolean());
    return condition.getAsBoolean();
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    announce();
  }
}
