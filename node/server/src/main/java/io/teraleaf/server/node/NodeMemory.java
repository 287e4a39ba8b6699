package io.teraleaf.server.node;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.server.config.NodeConfig;
import java.util.Map;
import java.util.function.ToLongFunction;

/**
 * How a node's memory is divided. Segment files are mapped, and so are no part of it.
 *
 * @param rowstore a part of {@code queries}, which so keep whatever no table has taken
 */
record NodeMemory(MemoryBudget storage, MemoryBudget queries, MemoryBudget rowstore) {
  private static final double STORAGE_SHARE = 0.4;
  private static final double ONE_QUERY_SHARE = 0.8;
  private static final double PREPARED_SHARE = 0.25;

  static NodeMemory of(NodeConfig config) {
    long storageBytes =
        config.role().isLeaf() ? (long) (STORAGE_SHARE * (double) config.memoryBytes()) : 0;
    MemoryBudget queries =
        MemoryBudget.root("all queries of the node", config.memoryBytes() - storageBytes);
    long rowstoreBytes =
        config.role().isLeaf() ? queries.limitBytes() / 100 * config.rowstorePercent() : 0;
    return new NodeMemory(
        MemoryBudget.root("the node's storage", storageBytes),
        queries,
        queries.child("rowstore tables", rowstoreBytes));
  }

  Map<String, Long> byName(ToLongFunction<MemoryBudget> figure) {
    return Map.of(
        "storage",
        figure.applyAsLong(storage),
        "queries",
        figure.applyAsLong(queries),
        "rowstore",
        figure.applyAsLong(rowstore));
  }

  /** A part of the queries' budget, so that forgotten statements cannot stop all queries. */
  MemoryBudget preparedStatements() {
    return queries.child(
        "the node's prepared statements", (long) (PREPARED_SHARE * (double) queries.limitBytes()));
  }

  /** Leaves room for other queries beside one that is about to fail. */
  long defaultQueryLimitBytes() {
    return (long) (ONE_QUERY_SHARE * (double) queries.limitBytes());
  }
}
