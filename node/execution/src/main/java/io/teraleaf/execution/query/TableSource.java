package io.teraleaf.execution.query;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.storage.index.Seek;
import io.teraleaf.storage.table.TableSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A leaf's tables, as one statement sees them. */
public interface TableSource {
  record PartitionRows(int partition, TableSnapshot rows) {}

  /**
   * The table's rows in each partition on this leaf. The caller closes the snapshots.
   *
   * @param seek with one, rows outside its ranges may be left out
   * @param shardHashes if given, only the partitions that own one of these hashes are opened
   */
  List<PartitionRows> open(TableSchema table, @Nullable Seek seek, long @Nullable [] shardHashes);
}
