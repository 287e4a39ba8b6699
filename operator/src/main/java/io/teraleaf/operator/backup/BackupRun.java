package io.teraleaf.operator.backup;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.teraleaf.crds.backup.BackupSpec;
import io.teraleaf.crds.backup.DatabaseBackup;
import io.teraleaf.crds.backup.Retention;
import io.teraleaf.crds.backup.TeraleafBackup;
import io.teraleaf.crds.run.Run;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.run.Spans;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * One run of a TeraleafBackup. Each backup's comment names its resource and its run, so the
 * location alone tells which backups are the resource's, and what a repeated run has left to do.
 */
final class BackupRun {
  private final BackupSpec spec;
  private final String location;
  private final String signature;
  private final String comment;
  private final Instant start;

  BackupRun(TeraleafBackup resource, Run run) {
    spec = resource.getSpec();
    location = Sql.literal(spec.location());
    ObjectMeta metadata = resource.getMetadata();
    signature =
        "TeraleafBackup %s/%s of %s, "
            .formatted(metadata.getNamespace(), metadata.getName(), spec.cluster());
    comment =
        signature
            + "run "
            + run.startTime()
            + (run.runToken() == null ? "" : " for " + run.runToken());
    start = Instant.parse(run.startTime());
  }

  /** A database that fails does not keep the others from being backed up. */
  List<DatabaseBackup> perform(Session session, List<String> databases) {
    List<Stored> stored = Stored.list(session, spec.location()).backups();
    List<DatabaseBackup> made = new ArrayList<>();
    DatabaseException failure = null;
    for (String database : databases) {
      List<Stored> own =
          stored.stream()
              .filter(each ->
                  each.backup().database().equals(database) && each.comment().startsWith(signature))
              .toList();
      try {
        made.add(backUp(session, database, own));
      } catch (DatabaseException e) {
        failure =
            failure != null
                ? failure
                : new DatabaseException(e.code(), "Database '" + database + "': " + e.getMessage());
      }
    }
    if (failure != null) {
      throw failure;
    }
    return made;
  }

  private DatabaseBackup backUp(Session session, String database, List<Stored> own) {
    Stored made =
        own.stream()
            .filter(each -> each.comment().equals(comment))
            .findFirst()
            .orElseGet(() ->
                Stored.of(
                    session
                        .query(
                            "BACKUP DATABASE "
                                + Sql.identifier(database)
                                + " TO "
                                + location
                                + " COMMENT "
                                + Sql.literal(comment))
                        .getFirst(),
                    comment));
    List<DatabaseBackup> earlier =
        own.stream().filter(each -> !each.equals(made)).map(Stored::backup).toList();
    for (DatabaseBackup old : expired(earlier)) {
      session.execute("DROP BACKUP IF EXISTS " + Sql.literal(old.id()) + " FROM " + location);
    }
    return made.backup();
  }

  /** {@code earlier} is oldest first, and lacks this run's backup, which always stays. */
  private List<DatabaseBackup> expired(List<DatabaseBackup> earlier) {
    Retention retention = spec.retention();
    if (retention == null) {
      return List.of();
    }
    int keptByCount = Objects.requireNonNullElse(retention.keepLast(), 1) - 1;
    String keepFor = retention.keepFor();
    return earlier.stream()
        .limit(Math.max(0, earlier.size() - keptByCount))
        .filter(old ->
            keepFor == null
                || Instant.parse(old.snapshotTime()).isBefore(start.minus(Spans.parse(keepFor))))
        .toList();
  }
}
