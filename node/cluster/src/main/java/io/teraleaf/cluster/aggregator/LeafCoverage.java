package io.teraleaf.cluster.aggregator;

import io.teraleaf.cluster.catalog.NodeEntry;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.index.IndexCoverage;
import org.jspecify.annotations.Nullable;

/**
 * How far one leaf has an index.
 *
 * @param copies the leaf's in-sync copies, which the coverage adds up
 * @param coverage null if the leaf cannot tell
 */
public record LeafCoverage(
    TableSchema table,
    IndexSchema index,
    NodeEntry leaf,
    int copies,
    @Nullable IndexCoverage coverage) {
  public boolean isComplete() {
    return coverage != null && coverage.pendingRows() == 0;
  }
}
