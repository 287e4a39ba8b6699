package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a primary knows of its partition's placement, and its changes to the in-sync set.
 *
 * <p>A follower counts as a member from before its addition is proposed until a later revision
 * shows that it is none. A proposal whose answer was lost cannot take effect after that revision.
 */
final class InSyncSet {
  private final Site site;
  private final PartitionId partition;
  private final long epoch;
  private final Runnable requireReigning;
  private final Runnable onDeposed;
  private final Lock changing = new ReentrantLock();
  private final Set<UUID> proposed = new LinkedHashSet<>();
  private volatile Placement placement;
  private volatile List<UUID> promotable = List.of();

  InSyncSet(
      Site site,
      PartitionId partition,
      Placement first,
      Runnable requireReigning,
      Runnable onDeposed) {
    this.requireReigning = requireReigning;
    this.site = site;
    this.partition = partition;
    this.onDeposed = onDeposed;
    epoch = first.epoch();
    placement = first;
    recount();
  }

  Placement placement() {
    return placement;
  }

  /**
   * The followers that the committed set has, or may come to have without another word from here.
   */
  List<UUID> promotable() {
    return promotable;
  }

  void observe(Placement seen) {
    if (seen.epoch() > epoch) {
      onDeposed.run();
      return;
    }
    synchronized (this) {
      if (seen.revision() > placement.revision()) {
        placement = seen;
        proposed.clear();
        recount();
      }
    }
  }

  /** Adds a follower for as long as its link, which has had every record, is open. */
  void include(Link link) {
    changing.lock();
    try {
      while (true) {
        Placement seen;
        synchronized (this) {
          seen = placement;
          if (seen.inSync().contains(link.follower) || !seen.copies().contains(link.follower)) {
            return;
          }
          proposed.add(link.follower);
          recount();
        }
        // Asked only now: a writer closes a failed link before it looks for members to remove.
        if (!link.isOpen()) {
          return;
        }
        propose(seen, Stream.concat(seen.inSync().stream(), Stream.of(link.follower)).toList());
      }
    } finally {
      changing.unlock();
    }
  }

  /** Returns once none of the unwanted can be promoted, or throws. */
  void exclude(Predicate<UUID> unwanted) {
    if (!hasAny(unwanted)) {
      return;
    }
    changing.lock();
    try {
      while (hasAny(unwanted)) {
        Placement seen = placement;
        propose(
            seen,
            seen.inSync().stream().filter(id -> id.equals(site.id) || !unwanted.test(id)).toList());
      }
    } finally {
      changing.unlock();
    }
  }

  private boolean hasAny(Predicate<UUID> unwanted) {
    for (UUID follower : promotable) {
      if (unwanted.test(follower)) {
        return true;
      }
    }
    return false;
  }

  private void propose(Placement seen, List<UUID> members) {
    // A primary that has resigned must leave its successors in the set.
    requireReigning.run();
    Placement committed = site.authority.changeInSync(partition, seen, members).orElse(null);
    if (committed == null || committed.epoch() != epoch) {
      onDeposed.run();
      throw Site.notPrimary(partition, "another copy has taken over, or the database is gone");
    }
    observe(committed);
  }

  private void recount() {
    promotable =
        Stream.concat(placement.inSync().stream(), proposed.stream())
            .filter(id -> !id.equals(site.id))
            .distinct()
            .toList();
  }
}
