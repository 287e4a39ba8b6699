package io.teraleaf.cluster.index;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.membership.Directory;
import io.teraleaf.cluster.threads.Worker;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ChangeLog;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.IndexSchema.State;
import io.teraleaf.core.schema.TableSchema;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/**
 * Clears up after statements on tables. A change log or an index that is not READY is removed if
 * nobody works on it, and one that a statement was building for a new target is left to the
 * partitions. A sweeper does so for the tables that this aggregator has claimed and no longer works
 * on and, on the leader, for those that nobody has claimed.
 */
final class Leftovers implements AutoCloseable {
  private static final System.Logger LOGGER = System.getLogger(Leftovers.class.getName());

  /** How long a statement waits for the last writers of a key table, before the sweeper does. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Directory directory;
  private final Indexes steps;
  private final TableTurns turns;
  private final Worker sweeper = new Worker("index-sweeper", Duration.ofMillis(500));

  /** The indexes that were added here and have never been enforced, so have no key table. */
  private final Set<Long> unenforced = ConcurrentHashMap.newKeySet();

  /** The last version of the catalog in which the sweeper found no table to look after. */
  private long tidyVersion = -1;

  private volatile boolean closed;

  Leftovers(Aggregator aggregator, TableTurns turns) {
    this.turns = turns;
    directory = aggregator.directory();
    steps = aggregator.indexes();
  }

  /** Sweeps once before it returns, so a single process starts without leftovers. */
  void start() {
    sweep();
    sweeper.start(this::sweep);
  }

  void noteAdded(long indexId) {
    unenforced.add(indexId);
  }

  /** Must come before the index leaves BUILDING. */
  void noteAdvancing(long indexId) {
    unenforced.remove(indexId);
  }

  private boolean sweep() {
    Catalog catalog = directory.catalog();
    if (catalog.version() == tidyVersion) {
      return true;
    }
    List<TableSchema> tables =
        catalog.visible().databases().values().stream()
            .flatMap(database -> database.tables().values().stream())
            .filter(table ->
                steps.isClaimedHere(catalog, table)
                    || (isUnfinished(table) && catalog.holderOf(table.id()).isEmpty()))
            .toList();
    for (TableSchema table : tables) {
      if (!closed
          && (steps.isClaimedHere(catalog, table) || directory.leader().local().isPresent())) {
        quietly(() -> {
          if (turns.tryTake(table)) {
            endTurn(table);
          }
        });
      }
    }
    tidyVersion = tables.isEmpty() ? catalog.version() : -1;
    return true;
  }

  static boolean isUnfinished(TableSchema table) {
    return table.evolution().log() != null
        || table.indexes().stream()
            .anyMatch(index ->
                index.state() != State.READY || index.builder() == IndexSchema.Builder.STATEMENT);
  }

  /** Clears the table and gives its turn back. */
  void endTurn(TableSchema table) {
    boolean isWaiting = false;
    try {
      clear(table, GRACE, () -> closed);
    } catch (SqlException e) {
      isWaiting = e.code() == ErrorCode.LOCK_WAIT_TIMEOUT;
      if (!isWaiting) {
        throw e;
      }
    } finally {
      if (isWaiting) {
        turns.handToSweeper(table);
      } else {
        turns.give(table);
      }
    }
  }

  /** In the table's turn. */
  void clear(TableSchema known, Duration limit, BooleanSupplier cancelled) {
    TableSchema table = directory.catalog().newest(known);
    ChangeLog log = table.evolution().log();
    if (log != null) {
      TableSchema unlogged =
          log.kept() ? steps.setLog(table, new ChangeLog(log.id(), log.columns(), false)) : table;
      steps.awaitOlderWriters(unlogged, limit, cancelled);
      steps.setLog(table, null);
    }
    for (IndexSchema index : table.indexes()) {
      if (index.state() != State.READY) {
        remove(table, index, limit, cancelled);
      } else if (index.builder() == IndexSchema.Builder.STATEMENT) {
        steps.setTarget(table, index.id(), index.condition(), IndexSchema.Builder.BACKGROUND);
      }
    }
  }

  /** A key table outlives the transactions that have written to it, or they could not commit. */
  private void remove(
      TableSchema table, IndexSchema index, Duration limit, BooleanSupplier cancelled) {
    if (index.kind() != IndexSchema.Kind.PLAIN
        && !table.isLocal(index)
        && !unenforced.remove(index.id())) {
      TableSchema version =
          index.isEnforced()
              ? steps.setState(table, index.id(), State.BUILDING)
              : directory.catalog().newest(table);
      steps.awaitOlderWriters(version, limit, cancelled);
    }
    unenforced.remove(index.id());
    steps.drop(table, index.id());
  }

  /** For clearing up, where a failure must not hide an earlier one. */
  static void quietly(Runnable cleaning) {
    try {
      cleaning.run();
    } catch (SqlException e) {
      if (e.code() != ErrorCode.NO_SUCH_TABLE && e.code() != ErrorCode.TABLE_CHANGED) {
        LOGGER.log(Level.WARNING, "An unfinished index stays for now: {0}", e.getMessage());
      }
    }
  }

  @Override
  public void close() {
    closed = true;
    sweeper.close();
  }
}
