package io.teraleaf.cluster.leaf;

import io.teraleaf.cluster.catalog.StoredTables;
import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.execution.query.TableSource;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A leaf's tables as one fragment sees them. */
record LeafTables(ServedPartitions served, ReadTarget target) implements TableSource {
  @Override
  public List<PartitionRows> open(
      TableSchema table, @Nullable Seek seek, long @Nullable [] shardHashes) {
    List<PartitionRows> opened = new ArrayList<>(2);
    try {
      served.requireNotDropped(table);
      List<Primary> primaries = holding(table, shardHashes);
      // A damaged one is named now. Else a read could wait in vain for a commit that it decides.
      for (int later = 1; later < primaries.size(); later++) {
        served.partition(primaries.get(later));
      }
      Seek stored = StoredTables.of(table, seek);
      for (Primary primary : primaries) {
        TableSnapshot rows = served.partition(primary).snapshot(table, target.view(), stored);
        opened.add(new PartitionRows(primary.index(), rows));
      }
      // Checked again, since a partition that dropped the table meanwhile may look merely empty.
      served.requireNotDropped(table);
      return opened;
    } catch (RuntimeException e) {
      opened.forEach(each -> each.rows().close());
      throw e;
    }
  }

  private List<Primary> holding(TableSchema table, long @Nullable [] shardHashes) {
    List<Primary> all = target.primaries();
    if (table.options().reference()) {
      return List.of(all.getFirst());
    }
    if (shardHashes == null) {
      return all;
    }
    BitSet wanted = new BitSet(target.partitionCount());
    for (long hash : shardHashes) {
      wanted.set(RowHashes.bucket(hash, target.partitionCount()));
    }
    List<Primary> owners = new ArrayList<>(2);
    for (Primary primary : all) {
      if (wanted.get(primary.index())) {
        owners.add(primary);
      }
    }
    return owners;
  }
}
