package io.teraleaf.cluster.index;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.cluster.catalog.Database;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.IndexSchema.State;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.QueryContext;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Adds and removes indexes while writes go on, one at a time for each table.
 *
 * <pre>
 * create:  BUILDING -> CHECKING -> READY      a plain index skips CHECKING
 * drop:    READY -> DROPPING -> BUILDING      only a key with a key table needs both steps
 * </pre>
 *
 * <p>Each step waits for the transactions that wrote under the one before, so that no two writers
 * are more than a step apart. An index that is not READY and that nobody works on is a leftover of
 * a crash or a failure, and is removed.
 */
public final class IndexBuilds implements AutoCloseable {
  private static final System.Logger LOGGER = System.getLogger(IndexBuilds.class.getName());

  /** How long a statement waits for the last writers of a key table, before a thread takes over. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final Duration UNLIMITED = Duration.ofNanos(Long.MAX_VALUE);

  private final Aggregator aggregator;
  private final Indexes steps;
  private final TableTurns turns = new TableTurns();
  private final IndexTargets targets;
  private final ExecutorService removers = Executors.newVirtualThreadPerTaskExecutor();

  /** The indexes that are back in BUILDING, but whose key tables may still have writers. */
  private final Set<Long> withKeyTables = ConcurrentHashMap.newKeySet();

  private volatile boolean closed;

  /** Removes what a crash has left, so it must come before the aggregator's first statement. */
  public IndexBuilds(Aggregator aggregator) {
    this.aggregator = aggregator;
    steps = aggregator.indexes();
    targets = new IndexTargets(aggregator, turns);
    for (Database database : aggregator.catalog().databases().values()) {
      database.tables().values().forEach(table -> quietly(() -> dropLeftovers(table)));
    }
  }

  public IndexTargets targets() {
    return targets;
  }

  /**
   * Returns once the index is READY. After any failure the table has no such index.
   *
   * @param context cancels the work, and pays for its memory
   * @param lockWait how long each wait for another transaction may take
   * @param cpuPercent the most of each leaf's cores that the building of pieces takes
   */
  public void create(
      TableSchema table,
      IndexSchema index,
      QueryContext context,
      Duration lockWait,
      int cpuPercent) {
    inTurn(
        table,
        new Patience(context, lockWait),
        patience -> {
          retireLeftovers(table, lockWait, patience::isCancelled);
          TableSchema version = steps.add(table, index.withState(State.BUILDING));
          IndexSchema added = version.indexes().getLast();
          awaitOlderWriters(version, patience);
          steps.build(version, added, cpuPercent, patience::isCancelled);
          if (added.kind() != IndexSchema.Kind.PLAIN) {
            makeUnique(table, added.id(), patience);
          }
          context.checkCancelled();
          steps.setState(table, added.id(), State.READY);
        });
  }

  private void makeUnique(TableSchema table, long indexId, Patience patience) {
    awaitOlderWriters(steps.setState(table, indexId, State.CHECKING), patience);
    // A writer that checked its key may have done so before one that did not added the same.
    TableSchema version = steps.setState(table, indexId, State.CHECKING);
    awaitOlderWriters(version, patience);
    IndexSchema index = version.index(indexId).orElseThrow();
    steps.verifyUnique(version, index, patience::isCancelled);
    if (!version.isLocal(index)) {
      new KeyBackfill(aggregator, version, index, patience).run();
    }
  }

  /** After a failure the index is as it was. */
  public void drop(TableSchema table, IndexSchema index, QueryContext context, Duration lockWait) {
    inTurn(
        table,
        new Patience(context, lockWait),
        patience -> {
          IndexSchema current =
              aggregator
                  .catalog()
                  .newest(table)
                  .index(index.id())
                  .orElseThrow(() ->
                      new SqlException(
                          ErrorCode.CANNOT_DROP_KEY,
                          "Can't DROP '" + index.name() + "'; check that column/key exists"));
          if (current.state() != State.READY) {
            return;
          }
          TableSchema version = steps.setState(table, index.id(), State.DROPPING);
          try {
            awaitOlderWriters(version, patience);
          } catch (RuntimeException e) {
            quietly(() -> steps.setState(table, index.id(), State.READY));
            throw e;
          }
        });
  }

  private void awaitOlderWriters(TableSchema version, Patience patience) {
    steps.awaitOlderWriters(version, patience.lockWait(), patience::isCancelled);
  }

  /** Does the work in the table's turn, and then removes every index that it left unfinished. */
  private void inTurn(TableSchema table, Patience patience, Consumer<Patience> work) {
    turns.take(table, patience);
    try {
      work.accept(patience);
    } catch (RuntimeException | Error e) {
      quietly(() -> endTurn(table));
      throw e;
    }
    endTurn(table);
  }

  private void endTurn(TableSchema table) {
    boolean handedOn = false;
    try {
      retireLeftovers(table, GRACE, () -> closed);
    } catch (SqlException e) {
      if (e.code() != ErrorCode.LOCK_WAIT_TIMEOUT) {
        throw e;
      }
      removers.execute(() -> {
        try {
          quietly(() -> retireLeftovers(table, UNLIMITED, () -> closed));
        } finally {
          turns.give(table);
        }
      });
      handedOn = true;
    } finally {
      if (!handedOn) {
        turns.give(table);
      }
    }
  }

  /** A key table outlives the transactions that have written to it, or they could not commit. */
  private void retireLeftovers(TableSchema table, Duration limit, BooleanSupplier cancelled) {
    TableSchema version = aggregator.catalog().newest(table);
    for (IndexSchema index : leftovers(version)) {
      if (index.isEnforced() && !table.isLocal(index)) {
        version = steps.setState(table, index.id(), State.BUILDING);
        withKeyTables.add(index.id());
      }
      if (withKeyTables.contains(index.id())) {
        steps.awaitOlderWriters(version, limit, cancelled);
      }
      version = steps.drop(table, index.id());
      withKeyTables.remove(index.id());
    }
  }

  private void dropLeftovers(TableSchema table) {
    leftovers(table).forEach(index -> steps.drop(table, index.id()));
  }

  private static List<IndexSchema> leftovers(TableSchema table) {
    return table.indexes().stream().filter(index -> index.state() != State.READY).toList();
  }

  private static void quietly(Runnable cleaning) {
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
    removers.close();
  }
}
