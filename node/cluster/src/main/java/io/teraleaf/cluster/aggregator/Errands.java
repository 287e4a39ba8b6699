package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.core.error.SqlException;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Work that gives something back to the cluster, and so is repeated until a leader has taken it.
 */
final class Errands {
  private static final System.Logger LOG = System.getLogger(Errands.class.getName());

  private final Queue<Runnable> undone = new ConcurrentLinkedQueue<>();

  Errands(Directory directory) {
    directory.onChange(() -> {
      for (int left = undone.size(); left > 0; left--) {
        Optional.ofNullable(undone.poll()).ifPresent(this::runLater);
      }
    });
  }

  /** Never fails. */
  void run(Runnable errand) {
    try {
      errand.run();
    } catch (SqlException e) {
      LOG.log(
          System.Logger.Level.WARNING,
          "Locks or temporary tables are given up later: " + e.getMessage());
      undone.add(errand);
    }
  }

  void runLater(Runnable errand) {
    Thread.startVirtualThread(() -> run(errand));
  }
}
