package io.teraleaf.cluster.settlement;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.leaf.Leaf;
import io.teraleaf.cluster.leaf.LocalLeaf;
import io.teraleaf.cluster.leaf.Primary;
import io.teraleaf.cluster.threads.Parallel;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.storage.Partition;
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Settles the transactions that stay prepared on a leaf's primaries, by asking their homes. It
 * aborts none that is still open at its home, so it cannot spoil a commit that is under way. While
 * nothing is in doubt and no decision is kept, it sends nothing.
 */
public final class Resolver implements AutoCloseable {
  private static final Duration SETTLING_PAUSE = Duration.ofMillis(200);
  private static final Duration FORGETTING_PAUSE = Duration.ofSeconds(1);

  private record Doubt(Primary primary, long transaction, PartitionId home) {}

  private final LocalLeaf leaf;
  private final Function<UUID, Leaf> leaves;
  private final Decisions decisions;
  private final Worker settler = new Worker("commit-resolver", SETTLING_PAUSE);
  private final Worker forgetter = new Worker("decision-forgetter", FORGETTING_PAUSE);
  private final Set<PartitionId> homesBeingAsked = ConcurrentHashMap.newKeySet();
  private final LongAdder settled = new LongAdder();
  // As of the last round.
  private Set<Primary> served = Set.of();
  private Map<Doubt, Long> dueNanos = Map.of();

  /** {@code dial} gives a contact with another leaf, or fails with error 1429. */
  public Resolver(LocalLeaf leaf, Function<UUID, Leaf> dial) {
    this.leaf = leaf;
    leaves = id -> id.equals(leaf.id()) ? leaf : dial.apply(id);
    decisions = new Decisions(leaf, leaves);
  }

  public void start() {
    settler.start(() -> withCatalog(this::settleDueDoubts));
    forgetter.start(() -> withCatalog(decisions::forgetDurable));
  }

  /** For when a copy may have become a primary. Never blocks. */
  public void wake() {
    settler.wake();
  }

  private boolean withCatalog(Consumer<Catalog> step) {
    leaf.copies().catalog().ifPresent(step);
    return true;
  }

  public ResolverCounts counts() {
    return new ResolverCounts(settled.sum(), decisions.forgottenCount());
  }

  /** A transaction's coordinator is given a moment, unless it was prepared in an earlier epoch. */
  private void settleDueDoubts(Catalog catalog) {
    // Taken before the doubts are listed, so that none is settled twice.
    Set<PartitionId> busyHomes = Set.copyOf(homesBeingAsked);
    Set<Primary> servedNow = new HashSet<>();
    List<Doubt> found = new ArrayList<>();
    catalog.databases().values().forEach(database -> addDoubts(database, servedNow, found));
    long now = System.nanoTime();
    Map<Doubt, Long> due = new HashMap<>();
    Map<PartitionId, List<Doubt>> byHome = new LinkedHashMap<>();
    for (Doubt doubt : found) {
      long grace = served.contains(doubt.primary()) ? SETTLING_PAUSE.toNanos() : 0;
      long at = dueNanos.getOrDefault(doubt, now + grace);
      due.put(doubt, at);
      if (now - at >= 0) {
        byHome.computeIfAbsent(doubt.home(), _ -> new ArrayList<>()).add(doubt);
      }
    }
    served = servedNow;
    dueNanos = due;
    // On threads of their own, so that a frozen home delays no other.
    byHome.forEach((home, doubts) -> {
      if (!busyHomes.contains(home)) {
        homesBeingAsked.add(home);
        Thread.startVirtualThread(() -> ask(home, catalog.placementOf(home).orElseThrow(), doubts));
      }
    });
  }

  private void addDoubts(Database database, Set<Primary> listed, List<Doubt> found) {
    Parallel.attemptInTurn(
        leaf.copies().primariesOf(database.id()).entrySet(),
        entry -> {
          Primary primary = Primary.of(database, entry.getKey().index());
          Partition partition = entry.getValue();
          // Only the second of these can wait for a lease.
          for (InDoubt doubt :
              partition.active().isEmpty() ? List.<InDoubt>of() : partition.inDoubt()) {
            PartitionId home = new PartitionId(database.id(), doubt.home());
            found.add(new Doubt(primary, doubt.transactionId(), home));
          }
          listed.add(primary);
        });
  }

  private void ask(PartitionId home, Placement placement, List<Doubt> doubts) {
    try {
      Leaf homeLeaf = leaves.apply(placement.primary());
      Primary primary = new Primary(home, placement.epoch());
      Parallel.attemptInTurn(
          doubts,
          doubt -> settle(doubt, homeLeaf.outcome(primary, doubt.transaction(), Long.MAX_VALUE)));
    } catch (SqlException _) {
      // The home is down or moving, and is asked again in the next round.
    } finally {
      homesBeingAsked.remove(home);
    }
  }

  private void settle(Doubt doubt, Outcome outcome) {
    List<Primary> here = List.of(doubt.primary());
    switch (outcome) {
      case Outcome.Committed(long timestamp) ->
          leaf.commitPrepared(here, doubt.transaction(), timestamp);
      case Outcome.RolledBack _ -> leaf.abort(here, doubt.transaction());
      case Outcome.Pending _, Outcome.Unknown _ -> {
        return;
      }
    }
    settled.increment();
  }

  @Override
  public void close() {
    settler.close();
    forgetter.close();
  }
}
