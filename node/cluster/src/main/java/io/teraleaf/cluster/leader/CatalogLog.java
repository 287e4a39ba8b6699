package io.teraleaf.cluster.leader;

import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.cluster.catalog.CatalogCodec;
import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.cluster.catalog.Revision;
import io.teraleaf.cluster.consensus.Consensus;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

/** The catalog in the consensus group. Changes are committed one at a time. */
final class CatalogLog {
  private static final System.Logger LOG = System.getLogger(CatalogLog.class.getName());
  private static final String NAME = "catalog";

  private final Consensus.Term term;
  private final long stamp = UUID.randomUUID().getLeastSignificantBits();
  private final Runnable onCommit;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile Catalog catalog;
  private boolean closed;

  /** The first leader of a group founds the cluster. */
  CatalogLog(Consensus.Term term, Runnable onCommit) {
    this.term = term;
    this.onCommit = onCommit;
    catalog =
        term.read(NAME)
            .map(bytes -> CatalogCodec.read(new ByteReader(bytes)))
            .orElseGet(() -> Catalog.empty(UUID.randomUUID()));
  }

  Catalog catalog() {
    return catalog;
  }

  /** Runs work during which only it can change the catalog. */
  <T> T exclusively(Function<Catalog, T> work) {
    lock.lock();
    try {
      if (closed) {
        throw Leader.notLeading();
      }
      return work.apply(catalog);
    } finally {
      lock.unlock();
    }
  }

  /** Gives the catalog with the changes. */
  Catalog change(Function<Catalog, List<CatalogChange>> changes) {
    return exclusively(current -> {
      List<CatalogChange> made = changes.apply(current);
      return made.isEmpty() ? current : commit(current.after(made));
    });
  }

  /**
   * Commits a catalog that grew out of {@code base}, if that is still current. Gives the current.
   */
  Catalog swap(Revision base, Catalog next) {
    return exclusively(current -> current.revision().equals(base) ? commit(next) : current);
  }

  private Catalog commit(Catalog draft) {
    Catalog previous = catalog;
    Catalog next = draft.madeIn(stamp, previous);
    ByteWriter out = new ByteWriter();
    CatalogCodec.write(out, next);
    term.write(NAME, out.toByteArray());
    catalog = next;
    logNodes(previous, next);
    onCommit.run();
    return next;
  }

  private static void logNodes(Catalog previous, Catalog next) {
    for (NodeEntry node : next.nodes()) {
      if (next.nodes().size() > 1 && node.online() != previous.isOnline(node.id(), node.life())) {
        LOG.log(
            node.online() ? System.Logger.Level.INFO : System.Logger.Level.WARNING,
            "Node %s (%s) is %s"
                .formatted(node.address(), node.role(), node.online() ? "online" : "offline"));
      }
    }
  }

  /** Waits for the change that is under way. */
  void close() {
    lock.lock();
    try {
      closed = true;
    } finally {
      lock.unlock();
    }
  }
}
