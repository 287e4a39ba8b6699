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
import io.teraleaf.storage.state.InDoubt;
import io.teraleaf.storage.state.Outcome;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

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
  private Set<Doubt> seenLastTime = Set.of();

  /** {@code dial} gives a contact with another leaf, or fails with error 1429. */
  public Resolver(LocalLeaf leaf, Function<UUID, Leaf> dial) {
    this.leaf = leaf;
    leaves = id -> id.equals(leaf.id()) ? leaf : dial.apply(id);
    decisions = new Decisions(leaf, leaves);
  }

  public void start() {
    settler.start(() -> withCatalog(this::settleOldDoubts));
    forgetter.start(() -> withCatalog(decisions::forgetDurable));
  }

  private boolean withCatalog(Consumer<Catalog> step) {
    leaf.copies().catalog().ifPresent(step);
    return true;
  }

  public ResolverCounts counts() {
    return new ResolverCounts(settled.sum(), decisions.forgottenCount());
  }

  /** A transaction that is seen for the first time most likely has its coordinator at work. */
  private void settleOldDoubts(Catalog catalog) {
    Set<Doubt> seen = new LinkedHashSet<>();
    catalog.databases().values().forEach(database -> addDoubts(database, seen));
    Map<PartitionId, List<Doubt>> byHome =
        seen.stream()
            .filter(seenLastTime::contains)
            .collect(Collectors.groupingBy(Doubt::home, LinkedHashMap::new, Collectors.toList()));
    seenLastTime = seen;
    // On threads of their own, so that a frozen home delays no other.
    byHome.forEach((home, doubts) -> {
      if (homesBeingAsked.add(home)) {
        Thread.startVirtualThread(() -> ask(home, catalog.placementOf(home).orElseThrow(), doubts));
      }
    });
  }

  private void addDoubts(Database database, Set<Doubt> found) {
    Parallel.attemptInTurn(
        leaf.copies().primariesOf(database.id()).entrySet(),
        served -> {
          for (InDoubt doubt : served.getValue().inDoubt()) {
            Primary primary = Primary.of(database, served.getKey().index());
            PartitionId home = new PartitionId(database.id(), doubt.home());
            found.add(new Doubt(primary, doubt.transactionId(), home));
          }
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
