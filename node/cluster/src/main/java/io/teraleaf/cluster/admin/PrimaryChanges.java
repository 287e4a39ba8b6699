package io.teraleaf.cluster.admin;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.cluster.catalog.Placement;
import io.teraleaf.cluster.membership.Directory;

/** Counts the partitions that have gone to another leaf since this aggregator started. */
public final class PrimaryChanges {
  private Catalog seen;
  private long failovers;
  private long handovers;

  private PrimaryChanges(Catalog first) {
    seen = first;
  }

  public static PrimaryChanges watching(Directory directory) {
    PrimaryChanges changes = new PrimaryChanges(directory.catalog());
    directory.onChange(() -> changes.observe(directory.catalog()));
    return changes;
  }

  private synchronized void observe(Catalog catalog) {
    if (catalog.version() <= seen.version()) {
      return;
    }
    for (Database database : catalog.databases().values()) {
      seen.database(database.name())
          .filter(before -> before.id() == database.id())
          .ifPresent(before -> {
            for (int index = 0; index < database.partitionCount(); index++) {
              count(catalog, before.partitions().get(index), database.partitions().get(index));
            }
          });
    }
    seen = catalog;
  }

  /** Versions may be skipped, so a handover is known by its old primary being none the worse. */
  private void count(Catalog catalog, Placement before, Placement after) {
    if (before.isPlanned() || before.primary().equals(after.primary())) {
      return;
    }
    boolean alive =
        catalog
            .node(before.primary())
            .filter(leaf -> leaf.online() && leaf.life() == before.primaryLife())
            .isPresent();
    if (alive
        && (after.inSync().contains(before.primary())
            || !after.copies().contains(before.primary()))) {
      handovers++;
    } else {
      failovers++;
    }
  }

  public synchronized long failovers() {
    return failovers;
  }

  public synchronized long handovers() {
    return handovers;
  }
}
