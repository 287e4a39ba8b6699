package io.teraleaf.cluster.membership;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.CopyReport;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.leader.LeaderCalls;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * A node is ready while it holds a lease, once it has started: its in-sync copies are open, it
 * serves the partitions that no other could, and the aggregators know of both.
 */
public final class Readiness {
  private final Standing standing;
  private final LeaderCalls calls;
  private final CompletableFuture<Boolean> first = new CompletableFuture<>();
  private volatile boolean checking = true;
  private volatile boolean started;

  Readiness(Standing standing, LeaderCalls calls) {
    this.standing = standing;
    this.calls = calls;
  }

  public boolean isReady() {
    return started && standing.holdsLease();
  }

  /** Waits until the node is first ready, or fails with a refusal that waiting will not cure. */
  public void await() {
    try {
      first.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof SqlException refusal ? refusal : e;
    }
  }

  /** After each heartbeat. */
  void check(NodeWork work) {
    if (!checking || !standing.holdsLease() || !isServing(work.reports())) {
      return;
    }
    checking = false;
    if (work.entry().role().isLeaf() && standing.catalog().nodes().size() > 1) {
      Thread.startVirtualThread(this::tellAggregators);
    } else {
      finish();
    }
  }

  private boolean isServing(List<CopyReport> reports) {
    Map<PartitionId, CopyReport> byPartition = ClusterView.byPartition(reports);
    for (Database database : standing.catalog().databases().values()) {
      for (PartitionId partition : database.partitionsOn(standing.self())) {
        Placement placement = database.partitions().get(partition.index());
        if (placement.inSync().contains(standing.self())
            && !isServing(placement, byPartition.get(partition))) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean isServing(Placement placement, @Nullable CopyReport report) {
    if (report == null) {
      return false;
    }
    return switch (report.state()) {
      case OPENING -> false;
      case FOLLOWING, STARTING, RESIGNED -> placement.inSync().size() > 1;
      case PRIMARY, DAMAGED -> true;
    };
  }

  private void tellAggregators() {
    try {
      calls.awaitAggregators();
      finish();
    } catch (SqlException _) {
      checking = true;
    }
  }

  private void finish() {
    started = true;
    first.complete(true);
  }

  /** The node goes on trying, and may be ready later. */
  void refuse(SqlException refusal) {
    first.completeExceptionally(refusal);
  }
}
