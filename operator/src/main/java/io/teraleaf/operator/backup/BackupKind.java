package io.teraleaf.operator.backup;

import io.fabric8.kubernetes.api.model.Condition;
import io.teraleaf.crds.backup.BackupSpec;
import io.teraleaf.crds.backup.BackupStatus;
import io.teraleaf.crds.backup.DatabaseBackup;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.crds.cluster.TeraleafCluster;
import io.teraleaf.crds.run.Run;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.run.RunKind;
import io.teraleaf.operator.run.RunState;
import io.teraleaf.operator.run.Survey;
import io.teraleaf.operator.run.Survey.Step;
import io.teraleaf.operator.run.Task;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * TeraleafBackup, as a kind of resource that works in runs. A degraded cluster is backed up too.
 */
final class BackupKind implements RunKind<TeraleafBackup, BackupKind.Made> {
  /**
   * The backups of the last run that got to its end.
   *
   * @param fresh whether that is the run under way; it ends in the reconcile that learns so
   */
  record Made(List<DatabaseBackup> backups, boolean fresh) {}

  @Override
  public Class<TeraleafBackup> type() {
    return TeraleafBackup.class;
  }

  @Override
  public List<String> work(TeraleafBackup resource) {
    BackupSpec spec = resource.getSpec();
    return Stream.concat(Stream.of(spec.cluster(), spec.location()), spec.databases().stream())
        .toList();
  }

  @Override
  public List<String> subject(TeraleafBackup resource) {
    return List.of(resource.getMetadata().getName());
  }

  @Override
  public Survey<Made> survey(TeraleafBackup resource, TeraleafCluster cluster, Session session) {
    BackupSpec spec = resource.getSpec();
    if (cluster.getSpec().s3() == null) {
      return new Survey.Wrong<>("NoS3Settings", "Cluster " + spec.cluster() + " needs spec.s3");
    }
    List<String> present = Databases.list(session);
    for (String database : spec.databases()) {
      if (!present.contains(database)) {
        return new Survey.Wrong<>(
            "UnknownDatabase",
            "Cluster %s has no database '%s'".formatted(spec.cluster(), database));
      }
    }
    return new Work(
        resource,
        spec.databases().isEmpty() ? present : spec.databases().stream().distinct().toList());
  }

  private record Work(TeraleafBackup resource, List<String> databases)
      implements Survey.Work<Made> {
    @Override
    public Made begin(Instant now, Made before) {
      return new Made(before.backups(), false);
    }

    @Override
    public Step<Made> next(Run run, Made made, Set<String> running) {
      String location = resource.getSpec().location();
      if (made.fresh()) {
        return Step.done(
            made, "Databases backed up to %s: %d".formatted(location, made.backups().size()));
      }
      Task<Made> task =
          new Task<>(
              "backup",
              session -> {
                List<DatabaseBackup> backups =
                    new BackupRun(resource, run).perform(session, databases);
                return _ -> new Made(backups, true);
              });
      return Step.working(
          made, running.isEmpty() ? List.of(task) : List.of(), "Backing up to " + location);
    }
  }

  @Override
  public Made progress(TeraleafBackup resource) {
    BackupStatus status = resource.getStatus();
    return new Made(status == null ? List.of() : status.backups(), false);
  }

  @Override
  public void setStatus(TeraleafBackup resource, RunState<Made> state, List<Condition> conditions) {
    resource.setStatus(
        new BackupStatus(
            resource.getMetadata().getGeneration(),
            conditions,
            state.run(),
            state.nextRunTime(),
            state.lastSuccessTime(),
            state.progress().backups()));
  }
}
