package io.teraleaf.cluster.admin;

import io.teraleaf.cluster.catalog.ClusterView;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.placement.Survey;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Work that the cluster does by itself. Waiting for it, or not, changes nothing. */
public final class Operation {
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(100);

  private final Directory directory;
  private final Function<Survey, Optional<Remainder>> remainder;

  Operation(Directory directory, Function<Survey, Optional<Remainder>> remainder) {
    this.directory = directory;
    this.remainder = remainder;
  }

  /**
   * Returns once the work is done, and every node knows.
   *
   * @throws SqlException {@code OPERATION_STALLED}, with the reason, if it makes no progress
   */
  public void await(BooleanSupplier cancelled) {
    Patience patience = new Patience();
    for (long pauseMillis = 2;
        ;
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE.toMillis())) {
      ClusterView view = directory.view();
      Optional<Remainder> left = remainder.apply(new Survey(view));
      if (left.isEmpty()) {
        // The caller may now stop a node, which no aggregator may then take for the last copy.
        directory.awaitSpread();
        return;
      }
      if (cancelled.getAsBoolean()) {
        throw SqlException.interrupted();
      }
      if (patience.hasRunOut(left.get(), System.nanoTime())) {
        throw new SqlException(
            ErrorCode.OPERATION_STALLED, "The statement cannot finish: " + left.get().reason());
      }
      // Reports change without the catalog doing so.
      directory.awaitNewer(directory.catalog(), Duration.ofMillis(pauseMillis));
    }
  }

  /** A copy that fails and starts over shows the same remainders again, which is no progress. */
  static final class Patience {
    private static final int MAX_REMEMBERED = 1024;

    private final Set<Remainder> seen = new HashSet<>();
    private long progressNanos;

    boolean hasRunOut(Remainder left, long nanos) {
      if (seen.size() == MAX_REMEMBERED) {
        seen.clear();
      }
      if (seen.add(left)) {
        progressNanos = nanos;
      }
      return nanos - progressNanos >= left.outlook().patience().toNanos();
    }
  }
}
