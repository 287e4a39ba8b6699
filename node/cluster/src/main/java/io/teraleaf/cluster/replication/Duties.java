package io.teraleaf.cluster.replication;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.storage.Partition;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog asks of a serving primary: to drop what it no longer names, and to hand over.
 */
final class Duties {
  private final Reign reign;
  private @Nullable Handover handover;
  private @Nullable Catalog tidiedFor;

  Duties(Reign reign) {
    this.reign = reign;
  }

  /** Tells whether nothing is left to do for this catalog. */
  boolean advance(Partition partition, Catalog catalog, Database database) {
    if (tidiedFor == null || tidiedFor.version() != catalog.version()) {
      tidiedFor = catalog;
      TableTidying.run(partition, catalog, database);
    }
    UUID successor = reign.inSync.placement().successor();
    if (successor == null) {
      handover = null;
      return true;
    }
    handover = handover == null ? new Handover(partition) : handover;
    if (!reign.isLevel(successor) || !handover.advance()) {
      return false;
    }
    try {
      partition.sync();
    } finally {
      reign.end("it has been handed over");
    }
    return true;
  }
}
