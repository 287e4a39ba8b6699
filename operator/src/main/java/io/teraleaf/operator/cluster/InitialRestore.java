package io.teraleaf.operator.cluster;

import io.teraleaf.crds.cluster.ClusterSpec;
import io.teraleaf.crds.cluster.Restore;
import io.teraleaf.crds.cluster.RestoreStatus;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.operator.backup.RestorePlanner;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sessions;
import io.teraleaf.operator.plan.Assessment;
import io.teraleaf.operator.report.Finding;
import io.teraleaf.operator.run.Tasks;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link RestorePlanner} for clusters with {@code spec.restore}, which are not ready till
 * then.
 */
final class InitialRestore {

  /** Writes the cluster's status. */
  interface Recorder {
    void write(Assessment assessment, @Nullable RestoreStatus restore);
  }

  private final Tasks<RestoreStatus> tasks = new Tasks<>();
  private final Sessions sessions;
  private final Duration patience;

  InitialRestore(Sessions sessions, Duration patience) {
    this.sessions = sessions;
    this.patience = patience;
  }

  static boolean isPending(TeraleafCluster cluster) {
    RestoreStatus recorded = recorded(cluster);
    return cluster.getSpec().restore() != null && (recorded == null || !recorded.completed());
  }

  private static @Nullable RestoreStatus recorded(TeraleafCluster cluster) {
    return cluster.getStatus() == null ? null : cluster.getStatus().restore();
  }

  /** Returns whether a restore is under way. Its tasks start only once the status tells of them. */
  boolean follow(Belongings belongings, Assessment assessment, Instant now, Recorder recorder) {
    TeraleafCluster cluster = belongings.cluster();
    ClusterSpec spec = cluster.getSpec();
    String owner = cluster.getMetadata().getUid();
    Restore restore = spec.restore();
    RestoreStatus recorded = recorded(cluster);
    if (restore == null || !isPending(cluster)) {
      tasks.stop(owner);
      recorder.write(assessment, restore == null ? null : recorded);
      return false;
    }

    RestorePlanner planner =
        new RestorePlanner(restore, spec.copies(), hasKeptVolumes(belongings), now);
    Tasks.Activity<RestoreStatus> activity = tasks.of(owner);
    var next =
        new RestorePlanner.Next(
            planner.takeIn(recorded, activity.ended().values()), Optional.empty());
    if (activity.running().isEmpty()
        && assessment.ready().holds()
        && !assessment.progressing().holds()
        && !spec.paused()) {
      try (Session session = open(cluster, patience)) {
        next = planner.next(next.status(), session);
      } catch (DatabaseException _) {
        // The next observation finds the same, and reports it.
      }
    }
    RestoreStatus status = next.status();
    // The spec's users and databases have waited, and the next reconcile begins with them.
    boolean done = status.completed() && spec.users().isEmpty() && spec.databases().isEmpty();
    recorder.write(done ? assessment : whileRestoring(assessment, restore, status), status);
    tasks.acknowledge(owner, activity);
    next.task()
        .ifPresent(task -> tasks.start(owner, task, () -> open(cluster, Duration.ZERO), () -> {}));
    return !done;
  }

  private static Assessment whileRestoring(
      Assessment assessment, Restore restore, RestoreStatus status) {
    String message =
        status.databases().stream()
                .filter(database -> database.state() == RestoreStatus.State.STARTED)
                .findFirst()
                .map(database -> "Restoring database '" + database.name() + "' from ")
                .orElse("Restoring from ")
            + restore.location();
    boolean ready = assessment.ready().holds();
    String error = status.error();
    return new Assessment(
        ready ? Finding.no(Assessment.RESTORING, message) : assessment.ready(),
        ready && !assessment.progressing().holds()
            ? Finding.yes(Assessment.RESTORING, message)
            : assessment.progressing(),
        error != null && !assessment.degraded().holds()
            ? Finding.yes("RestoreFailed", error)
            : assessment.degraded());
  }

  private static boolean hasKeptVolumes(Belongings belongings) {
    Instant created = Instant.parse(belongings.cluster().getMetadata().getCreationTimestamp());
    return belongings.claims().values().stream()
        .anyMatch(
            claim -> Instant.parse(claim.getMetadata().getCreationTimestamp()).isBefore(created));
  }

  private Session open(TeraleafCluster cluster, Duration limit) {
    return sessions.open(
        cluster.getMetadata().getNamespace(), cluster.getMetadata().getName(), limit);
  }
}
