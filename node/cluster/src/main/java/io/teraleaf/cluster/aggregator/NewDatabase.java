package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.Claim;
import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.catalog.Redundancy;
import io.teraleaf.cluster.leader.Timing;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.Dealing;
import io.teraleaf.cluster.placement.PlacedPartition;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Collation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts a database into the catalog, and waits until the leaves have made its partitions. */
record NewDatabase(
    String name,
    OptionalInt partitions,
    Function<Catalog, Redundancy> redundancy,
    Collation collation) {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(200);

  /** Empty if the name is taken, and that is allowed. */
  Optional<Database> create(Directory directory, boolean ifNotExists, boolean hidden) {
    AtomicLong id = new AtomicLong();
    directory.change(catalog -> {
      boolean needless = ifNotExists && catalog.visible().database(name).isPresent();
      id.set(needless ? 0 : catalog.nextId());
      return needless ? List.of() : changes(catalog, hidden ? directory.claim() : null);
    });
    if (id.get() == 0) {
      return Optional.empty();
    }
    try {
      Database database = awaitPrimaries(directory, id.get());
      directory.awaitSpread();
      return Optional.of(database);
    } catch (SqlException e) {
      abandon(directory, id.get(), e);
      throw e;
    }
  }

  private List<CatalogChange> changes(Catalog catalog, @Nullable Claim claim) {
    catalog.requireNoDatabase(name);
    Redundancy copies = redundancy.apply(catalog);
    return List.of(
        new CatalogChange.CreateDatabase(
            name, collation, copies, Dealing.choose(catalog, partitions, copies)),
        new CatalogChange.SetClaim(catalog.nextId(), claim));
  }

  /** Fails once no partition has been made for a while, or as soon as one cannot be. */
  private Database awaitPrimaries(Directory directory, long id) {
    Catalog catalog = directory.catalog();
    int fewestPlanned = Integer.MAX_VALUE;
    long deadline = 0;
    while (true) {
      Database database = catalog.database(id).orElseThrow(this::dropped);
      int planned = (int) database.partitions().stream().filter(Placement::isPlanned).count();
      if (planned == 0) {
        return database;
      }
      if (planned < fewestPlanned) {
        fewestPlanned = planned;
        deadline = System.nanoTime() + Timing.PATIENCE.toNanos();
      } else if (System.nanoTime() - deadline >= 0) {
        throw cannotCreate("no leaf has made its partitions in time");
      }
      Catalog newer = directory.awaitNewer(catalog, CHECK_INTERVAL);
      if (newer.version() == catalog.version()) {
        requireFeasible(directory.view(), id);
      }
      catalog = newer;
    }
  }

  private void requireFeasible(ClusterView view, long id) {
    Survey survey = new Survey(view);
    for (PlacedPartition partition : survey.partitions()) {
      List<UUID> copies = partition.placement().target();
      if (partition.id().databaseId() == id
          && copies.stream().allMatch(leaf -> survey.isDamaged(partition, leaf))) {
        throw cannotCreate(
            "leaf %s cannot make a partition; its disk may be full, and its log has the reason"
                .formatted(survey.nameOf(copies.getFirst())));
      }
    }
  }

  /** Sessions of other aggregators may have begun to use it, while this one was out of touch. */
  private void abandon(Directory directory, long id, SqlException failure) {
    try {
      directory.change(catalog ->
          catalog.database(id).filter(database -> database.tables().isEmpty()).isPresent()
              ? List.of(new CatalogChange.DropDatabase(name))
              : List.of());
    } catch (SqlException again) {
      failure.addSuppressed(again);
    }
  }

  private SqlException dropped() {
    return cannotCreate("it was dropped meanwhile");
  }

  private SqlException cannotCreate(String reason) {
    return new SqlException(
        ErrorCode.NODE_UNAVAILABLE, "Can't create database '" + name + "': " + reason);
  }
}
