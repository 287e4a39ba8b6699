package io.teraleaf.server.information;

import io.teraleaf.cluster.aggregator.TableSizes;
import io.teraleaf.cluster.transaction.KeyTables;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.table.TableStats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one partition holds of a table.
 *
 * @param keyTables the sum over the hidden tables of its unique keys, which count as indexes
 */
record Share(TableSchema table, int partition, TableStats stats, TableStats keyTables) {
  /** In the order of the partitions. */
  static List<Share> of(TableSizes sizes, TableSchema table) {
    Map<Integer, TableStats> hidden = new HashMap<>();
    for (IndexSchema key : KeyTables.keysOf(table)) {
      // The key table of an unfinished index may be dropped at any moment.
      if (key.isUnique()) {
        sizes
            .stats(table.keyTable(key))
            .forEach(each -> hidden.merge(each.partition(), each.stats(), TableStats::plus));
      }
    }
    return sizes.stats(table).stream()
        .map(each ->
            new Share(
                table,
                each.partition(),
                each.stats(),
                hidden.getOrDefault(each.partition(), TableStats.EMPTY)))
        .toList();
  }

  /** False for the further copies of a reference table. */
  boolean isMaster() {
    return partition == 0 || !table.options().reference();
  }

  long dataBytes() {
    return stats.bufferedBytes() + stats.segmentBytes();
  }

  long indexBytes() {
    return stats.indexBytes()
        + keyTables.indexBytes()
        + keyTables.bufferedBytes()
        + keyTables.segmentBytes();
  }

  long memoryBytes() {
    TableStats all = stats.plus(keyTables);
    return all.bufferedBytes() + (isRowstore() ? all.indexBytes() : 0);
  }

  long diskBytes() {
    TableStats all = stats.plus(keyTables);
    return all.segmentBytes() + (isRowstore() ? 0 : all.indexBytes());
  }

  private boolean isRowstore() {
    return table.options().rowstore();
  }
}
