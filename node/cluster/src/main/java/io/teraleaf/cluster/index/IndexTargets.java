package io.teraleaf.cluster.index;

import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.aggregator.Aggregator;
import io.teraleaf.cluster.aggregator.Indexes;
import io.teraleaf.cluster.aggregator.LeafCoverage;
import io.teraleaf.cluster.catalog.Catalog;
import io.teraleaf.cluster.catalog.CatalogChange;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.statement.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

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
    IndexSchema.Builder builder =
        alter.deferred() ? IndexSchema.Builder.DEFERRED : IndexSchema.Builder.STATEMENT;
    AtomicReference<IndexSchema> before = new AtomicReference<>();
    turns.take(
        table,
        patience,
        catalog -> {
          before.set(current(catalog, table, alter.index()));
          return List.of(retarget(alter, builder));
        });
    try {
      if (alter.deferred()) {
        return;
      }
      IndexSchema old = requireNonNull(before.get());
      try {
        TableSchema version = aggregator.catalog().newest(table);
        steps.build(
            version,
            version.index(old.id()).orElseThrow(),
            /* anew= */ false,
            cpuPercent,
            patience::isCancelled);
        steps.releaseWith(retarget(alter, IndexSchema.Builder.BACKGROUND));
      } catch (RuntimeException | Error e) {
        Leftovers.quietly(() -> steps.setTarget(table, old.id(), old.condition(), old.builder()));
        throw e;
      }
    } finally {
      turns.give(table);
    }
  }

  private static CatalogChange.SetIndexTarget retarget(
      Statement.AlterIndex alter, IndexSchema.Builder builder) {
    return new CatalogChange.SetIndexTarget(
        alter.table(), alter.index().id(), alter.target(), builder);
  }

  /** Takes no turn while it builds, so that several leaves can be at work at once. */
  public void build(
      Statement.BuildIndex build, QueryContext context, Duration lockWait, int cpuPercent) {
    TableSchema table = aggregator.catalog().newest(build.table());
    IndexSchema index = current(aggregator.catalog(), table, build.index());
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
        if (current(aggregator.catalog(), table, index).equals(index)) {
          steps.setTarget(table, index.id(), index.condition(), IndexSchema.Builder.BACKGROUND);
        }
      } finally {
        turns.give(table);
      }
    }
  }

  private static IndexSchema current(Catalog catalog, TableSchema table, IndexSchema index) {
    return catalog
        .newest(table)
        .index(index.id())
        .filter(found -> found.state() == IndexSchema.State.READY)
        .orElseThrow(() -> Catalog.changed(table));
  }
}
