package io.teraleaf.cluster.index;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.cluster.aggregator.LeafCoverage;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.statement.Statement;
import java.time.Duration;

/**
 * Moves the conditions of indexes. No step waits for a transaction, as readers go by the rows that
 * an index really has, and partitions bring up by themselves what older writers commit later.
 */
public final class IndexTargets {

  private final Aggregator aggregator;
  private final Indexes steps;
  private final TableTurns turns;

  IndexTargets(Aggregator aggregator, TableTurns turns) {
    this.aggregator = aggregator;
    this.turns = turns;
    steps = aggregator.indexes();
  }

  /** After a failure the index has its old target, and what was built for the new one is undone. */
  public void alter(
      Statement.AlterIndex alter, QueryContext context, Duration lockWait, int cpuPercent) {
    TableSchema table = alter.table();
    Patience patience = new Patience(context, lockWait);
    turns.take(table, patience);
    try {
      IndexSchema old = current(table, alter.index());
      if (alter.deferred()) {
        steps.setTarget(table, old.id(), alter.target(), IndexSchema.Builder.DEFERRED);
        return;
      }
      TableSchema version =
          steps.setTarget(table, old.id(), alter.target(), IndexSchema.Builder.STATEMENT);
      try {
        steps.build(
            version,
            version.index(old.id()).orElseThrow(),
            /* anew= */ false,
            cpuPercent,
            patience::isCancelled);
        steps.setTarget(table, old.id(), alter.target(), IndexSchema.Builder.BACKGROUND);
      } catch (RuntimeException | Error e) {
        Leftovers.quietly(() -> steps.setTarget(table, old.id(), old.condition(), old.builder()));
        throw e;
      }
    } finally {
      turns.give(table);
    }
  }

  /** Takes no turn while it builds, so that several leaves can be at work at once. */
  public void build(
      Statement.BuildIndex build, QueryContext context, Duration lockWait, int cpuPercent) {
    TableSchema table = aggregator.catalog().newest(build.table());
    IndexSchema index = current(table, build.index());
    Patience patience = new Patience(context, lockWait);
    if (build.leaf() == null) {
      steps.build(table, index, build.anew(), cpuPercent, patience::isCancelled);
    } else {
      steps.buildOn(build.leaf(), table, index, build.anew(), cpuPercent, patience::isCancelled);
    }
    if (index.builder() == IndexSchema.Builder.DEFERRED
        && steps.coverage(table, index).stream().allMatch(LeafCoverage::isComplete)
        && turns.tryTake(table)) {
      try {
        if (current(table, index).equals(index)) {
          steps.setTarget(table, index.id(), index.condition(), IndexSchema.Builder.BACKGROUND);
        }
      } finally {
        turns.give(table);
      }
    }
  }

  private IndexSchema current(TableSchema table, IndexSchema index) {
    return aggregator
        .catalog()
        .newest(table)
        .index(index.id())
        .filter(found -> found.state() == IndexSchema.State.READY)
        .orElseThrow(() -> Catalog.changed(table));
  }
}
