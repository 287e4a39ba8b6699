package io.teraleaf.cluster.index;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.IndexSchema.State;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.QueryContext;
import java.time.Duration;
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
 * are more than a step apart. {@link Leftovers} removes an index that gets no further.
 */
public final class IndexBuilds implements AutoCloseable {
  private final Aggregator aggregator;
  private final Indexes steps;
  private final TableTurns turns;
  private final Leftovers leftovers;
  private final IndexTargets targets;

  /** An aggregator has only one at a time, made before its first statement. */
  public IndexBuilds(Aggregator aggregator) {
    this.aggregator = aggregator;
    steps = aggregator.indexes();
    turns = new TableTurns(aggregator);
    targets = new IndexTargets(aggregator, turns);
    leftovers = new Leftovers(aggregator, turns);
    leftovers.start();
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
          leftovers.clear(table, lockWait, patience::isCancelled);
          steps.setState(table, build(table, index, patience, cpuPercent), State.READY);
        });
  }

  /** In the table's turn: takes an index up to the last step before READY, and gives its id. */
  long build(TableSchema table, IndexSchema index, Patience patience, int cpuPercent) {
    TableSchema version = steps.add(table, index.withState(State.BUILDING));
    IndexSchema added = version.indexes().getLast();
    leftovers.noteAdded(added.id());
    awaitOlderWriters(version, patience);
    steps.build(version, added, /* anew= */ false, cpuPercent, patience::isCancelled);
    leftovers.noteAdvancing(added.id());
    if (added.kind() != IndexSchema.Kind.PLAIN) {
      makeUnique(table, added.id(), patience);
    }
    patience.context().checkCancelled();
    return added.id();
  }

  /** One ALTER TABLE or RENAME TABLE. */
  public TableAlteration alteration(QueryContext context, Duration lockWait, int cpuPercent) {
    return new TableAlteration(
        aggregator, this, turns, leftovers, new Patience(context, lockWait), cpuPercent);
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
            Leftovers.quietly(() -> steps.setState(table, index.id(), State.READY));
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
      Leftovers.quietly(() -> leftovers.endTurn(table));
      throw e;
    }
    leftovers.endTurn(table);
  }

  @Override
  public void close() {
    leftovers.close();
  }
}
