package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.ReadView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A leaf's tables at one statement's view. */
record LeafTables(PartitionStore partitions, ReadView view) implements TableSource {
  @Override
  public List<PartitionRows> open(
      TableSchema table, @Nullable Seek seek, long @Nullable [] shardHashes) {
    List<PartitionRows> opened = new ArrayList<>(2);
    try {
      for (PartitionId id : partitions.holding(table, shardHashes)) {
        opened.add(
            new PartitionRows(id.index(), partitions.get(id).snapshot(table.id(), view, seek)));
      }
      // Checked again, since a partition that dropped the table meanwhile may look merely empty.
      partitions.databaseOf(table);
      return opened;
    } catch (RuntimeException e) {
      opened.forEach(each -> each.rows().close());
      throw e;
    }
  }
}
