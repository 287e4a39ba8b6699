package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.consensus.Consensus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Commits primaries' changes to their in-sync sets, together, as a lost leaf causes many. */
final class InSyncChanges {
  private record Wish(PartitionId partition, long revision, List<UUID> inSync) {}

  private final CatalogLog log;
  private final Consensus.Term term;
  private final Queue<Wish> waiting = new ConcurrentLinkedQueue<>();

  InSyncChanges(CatalogLog log, Consensus.Term term) {
    this.log = log;
    this.term = term;
  }

  /** See {@code Authority.changeInSync}. */
  Optional<Placement> change(PartitionId partition, long revision, List<UUID> inSync) {
    waiting.add(new Wish(partition, revision, inSync));
    Optional<Placement> committed = log.change(this::takeAll).placementOf(partition);
    if (committed.filter(placement -> placement.revision() > revision).isEmpty()) {
      // Either the database is gone, or this is no longer the leader.
      term.confirm();
    }
    return committed;
  }

  private List<CatalogChange> takeAll(Catalog catalog) {
    Map<PartitionId, Placement> placements = new LinkedHashMap<>();
    while (!waiting.isEmpty()) {
      Wish wish = waiting.remove();
      catalog
          .placementOf(wish.partition())
          .filter(placement -> placement.revision() == wish.revision())
          .ifPresent(placement ->
              placements.putIfAbsent(wish.partition(), placement.withInSync(wish.inSync())));
    }
    return placements.isEmpty() ? List.of() : List.of(new CatalogChange.Place(placements));
  }
}
