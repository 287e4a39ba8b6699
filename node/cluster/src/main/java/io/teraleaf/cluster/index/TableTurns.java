package io.teraleaf.cluster.index;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * Lets a table and its indexes be changed by one statement at a time: by one of this aggregator's,
 * and only while it has the table's claim.
 */
final class TableTurns {
  private static final Duration POLL = Duration.ofMillis(20);

  private final Aggregator aggregator;
  private final Set<Long> taken = ConcurrentHashMap.newKeySet();

  TableTurns(Aggregator aggregator) {
    this.aggregator = aggregator;
  }

  void take(TableSchema table, Patience patience) {
    take(table, patience, _ -> List.of());
  }

  /** See {@link Indexes#tryClaim}. */
  void take(TableSchema table, Patience patience, Function<Catalog, List<CatalogChange>> first) {
    long start = System.nanoTime();
    while (!tryTake(table, first)) {
      patience.context().checkCancelled();
      if (Duration.ofNanos(System.nanoTime() - start).compareTo(patience.lockWait()) >= 0) {
        throw new SqlException(
            ErrorCode.LOCK_WAIT_TIMEOUT,
            "Lock wait timeout exceeded: another statement is changing '%s.%s'"
                .formatted(table.database(), table.name()));
      }
      aggregator.directory().awaitNewer(aggregator.directory().catalog(), POLL);
    }
  }

  boolean tryTake(TableSchema table) {
    return tryTake(table, _ -> List.of());
  }

  private boolean tryTake(TableSchema table, Function<Catalog, List<CatalogChange>> first) {
    if (!taken.add(table.id())) {
      return false;
    }
    boolean won = false;
    try {
      won = aggregator.indexes().tryClaim(table, first);
      return won;
    } finally {
      if (!won) {
        taken.remove(table.id());
      }
    }
  }

  void give(TableSchema table) {
    try {
      aggregator.indexes().release(table);
    } catch (SqlException _) {
      // The sweeper finds a claim that is left.
    } finally {
      taken.remove(table.id());
    }
  }

  /**
   * Ends the turn but keeps the claim, so that this aggregator's sweeper goes on with the table.
   */
  void handToSweeper(TableSchema table) {
    taken.remove(table.id());
  }
}
