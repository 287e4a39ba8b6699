package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What a leaf's copies ask of the cluster's leader. Any thread may call any method. */
public interface Authority {
  /**
   * Whether no other leaf can have been given a partition that the last applied catalog gives to
   * this one. It is asked for every read, so it only looks at a clock.
   */
  boolean holdsLease();

  /**
   * Commits {@code seen.withInSync(inSync)} if the placement still has the revision of {@code
   * seen}, and gives the placement that is then committed, or none if the database is gone.
   *
   * @throws SqlException if no leader answers; the change may still be made
   */
  Optional<Placement> changeInSync(PartitionId partition, Placement seen, List<UUID> inSync);

  /** Has the next heartbeat sent now, as a report has changed. Never blocks. */
  void reportSoon();
}
