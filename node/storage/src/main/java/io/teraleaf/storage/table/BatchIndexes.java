package io.teraleaf.storage.table;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.index.BatchIndex;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The indexes of one growing batch, each made when it is first asked for. */
public final class BatchIndexes {
  private final Map<List<Integer>, BatchIndex> byColumns = new ConcurrentHashMap<>(2);

  BatchIndex on(TableSchema table, List<Integer> columns) {
    BatchIndex index = byColumns.get(columns);
    return index != null
        ? index
        : byColumns.computeIfAbsent(columns, _ -> new BatchIndex(table, columns));
  }
}
