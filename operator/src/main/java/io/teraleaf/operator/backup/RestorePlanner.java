package io.teraleaf.operator.backup;

import io.teraleaf.crds.cluster.Restore;
import io.teraleaf.crds.cluster.RestoreStatus;
import io.teraleaf.crds.cluster.RestoreStatus.Database;
import io.teraleaf.crds.cluster.RestoreStatus.State;
import io.teraleaf.operator.database.DatabaseException;
import io.teraleaf.operator.database.Session;
import io.teraleaf.operator.database.Sql;
import io.teraleaf.operator.model.Revisions;
import io.teraleaf.operator.run.Task;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The restore with which a cluster starts: it chooses the backups, and then restores one database
 * after another. A database that is there, though no operator saw its restore end, is measured
 * against the backup: a client may have created it after an attempt failed.
 */
public final class RestorePlanner {
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(10);
  private static final int DATABASE_EXISTS = 1007;
  private static final String WAY_OUT = "Drop it, or leave it out of spec.restore";
  private static final int NO_SUCH_BACKUP = 1017;

  /** The status to record, and then the task to start. */
  public record Next(RestoreStatus status, Optional<Task<RestoreStatus>> task) {}

  private final Restore restore;
  private final @Nullable Integer copies;
  private final boolean keptVolumes;
  private final Instant now;

  /** {@code keptVolumes} says that the cluster's volumes are older than its resource. */
  public RestorePlanner(
      Restore restore, @Nullable Integer copies, boolean keptVolumes, Instant now) {
    this.restore = restore;
    this.copies = copies;
    this.keptVolumes = keptVolumes;
    this.now = now;
  }

  public RestoreStatus takeIn(
      @Nullable RestoreStatus recorded, Collection<Task.Outcome<RestoreStatus>> ended) {
    RestoreStatus status =
        recorded == null ? new RestoreStatus(false, null, List.of(), null, null) : recorded;
    for (Task.Outcome<RestoreStatus> outcome : ended) {
      status =
          switch (outcome) {
            case Task.Done<RestoreStatus> done -> done.change().apply(status);
            case Task.Failed<RestoreStatus>(DatabaseException error) ->
                failed(status, error.getMessage());
          };
    }
    return status;
  }

  /** For when the cluster is settled and no task is under way. */
  public Next next(RestoreStatus recorded, Session session) {
    String retry = recorded.retryTime();
    if (retry != null && Instant.parse(retry).isAfter(now)) {
      return new Next(recorded, Optional.empty());
    }
    if (!revision().equals(recorded.revision())) {
      return new Next(recorded, Optional.of(new Task<>("choose", this::choose)));
    }
    List<String> present = Databases.list(session);
    RestoreStatus status =
        with(
            recorded,
            each -> keptVolumes && each.state() == State.PENDING && present.contains(each.name()),
            State.KEPT);
    Database due =
        status.databases().stream().filter(each -> !isSettled(each)).findFirst().orElse(null);
    if (due == null) {
      return new Next(
          new RestoreStatus(true, status.revision(), status.databases(), null, null),
          Optional.empty());
    }
    if (present.contains(due.name())) {
      if (due.state() == State.STARTED) {
        return new Next(status, Optional.of(new Task<>("measure", own -> measure(own, due))));
      }
      String error =
          "Database '%s' was created before it could be restored. %s"
              .formatted(due.name(), WAY_OUT);
      return new Next(failed(status, error), Optional.empty());
    }
    Task<RestoreStatus> task =
        new Task<>(
            "restore",
            own -> {
              own.execute(statement(due));
              return restored(due);
            });
    return new Next(
        new RestoreStatus(
            false,
            status.revision(),
            with(status, due::equals, State.STARTED).databases(),
            null,
            null),
        Optional.of(task));
  }

  private UnaryOperator<RestoreStatus> measure(Session session, Database database) {
    Databases.Size saved =
        find(database.name(), database.backup(), Stored.list(session, restore.location()).backups())
            .size();
    Databases.Size found = Databases.sizeOf(session, database.name());
    if (!found.equals(saved)) {
      throw new DatabaseException(
          DATABASE_EXISTS,
          "Database '%s' has %s, but its backup has %s, so a client has created or changed it. %s"
              .formatted(database.name(), found, saved, WAY_OUT));
    }
    return restored(database);
  }

  private static UnaryOperator<RestoreStatus> restored(Database database) {
    return status -> with(status, each -> each.name().equals(database.name()), State.RESTORED);
  }

  private UnaryOperator<RestoreStatus> choose(Session session) {
    Stored.Listing listing = Stored.list(session, restore.location());
    List<Stored> stored = listing.backups();
    Map.Entry<String, String> unreadable = listing.unreadable().lastEntry();
    if (unreadable != null
        && (restore.databases().isEmpty()
            || restore.databases().stream().anyMatch(source -> source.backup() == null))) {
      throw new DatabaseException(
          NO_SUCH_BACKUP,
          "Backup '%s' cannot be read, and may be a database's newest, so name each backup by its id: %s"
              .formatted(unreadable.getKey(), unreadable.getValue()));
    }
    if (stored.isEmpty()) {
      throw new DatabaseException(NO_SUCH_BACKUP, "There is no backup at " + restore.location());
    }
    List<Restore.Source> sources =
        restore.databases().isEmpty()
            ? stored.stream()
                .map(each -> each.backup().database())
                .distinct()
                .sorted()
                .map(name -> new Restore.Source(name, null, null))
                .toList()
            : restore.databases();
    Map<String, Database> chosen = new LinkedHashMap<>();
    for (Restore.Source source : sources) {
      String id = find(source.name(), source.backup(), stored).backup().id();
      chosen.putIfAbsent(source.name(), new Database(source.name(), id, State.PENDING));
    }
    return status -> {
      Map<String, Database> all = new LinkedHashMap<>(chosen);
      for (Database earlier : status.databases()) {
        Database anew = chosen.get(earlier.name());
        if (isSettled(earlier) || (anew != null && anew.backup().equals(earlier.backup()))) {
          all.put(earlier.name(), earlier);
        }
      }
      return new RestoreStatus(false, revision(), List.copyOf(all.values()), null, null);
    };
  }

  /** Without an id, the newest. */
  private Stored find(String database, @Nullable String id, List<Stored> stored) {
    return stored.reversed().stream()
        .filter(each -> each.backup().database().equals(database))
        .filter(each -> id == null || id.equals(each.backup().id()))
        .findFirst()
        .orElseThrow(() ->
            new DatabaseException(
                NO_SUCH_BACKUP,
                "There is no backup%s of database '%s' at %s"
                    .formatted(id == null ? "" : " '" + id + "'", database, restore.location())));
  }

  private String statement(Database database) {
    Optional<Integer> partitions =
        restore.databases().stream()
            .filter(source -> source.name().equals(database.name()))
            .findFirst()
            .map(Restore.Source::partitions);
    return "RESTORE DATABASE %s FROM %s BACKUP %s"
            .formatted(
                Sql.identifier(database.name()),
                Sql.literal(restore.location()),
                Sql.literal(database.backup()))
        + partitions.map(count -> " PARTITIONS " + count).orElse("")
        + (copies == null ? "" : " REPLICAS " + copies);
  }

  private String revision() {
    return Revisions.of(List.of(restore));
  }

  private RestoreStatus failed(RestoreStatus status, String error) {
    return new RestoreStatus(
        false,
        status.revision(),
        status.databases(),
        error,
        now.plus(RETRY_PAUSE).truncatedTo(ChronoUnit.SECONDS).toString());
  }

  private static boolean isSettled(Database database) {
    return database.state() == State.RESTORED || database.state() == State.KEPT;
  }

  private static RestoreStatus with(RestoreStatus status, Predicate<Database> which, State state) {
    List<Database> databases =
        status.databases().stream()
            .map(each -> which.test(each) ? new Database(each.name(), each.backup(), state) : each)
            .toList();
    return new RestoreStatus(
        false, status.revision(), databases, status.error(), status.retryTime());
  }
}
