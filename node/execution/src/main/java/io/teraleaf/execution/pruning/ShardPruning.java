package io.teraleaf.execution.pruning;

import io.teraleaf.core.order.RowHashes;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Plan;
import io.teraleaf.storage.index.KeyRange;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the only values of the shard key that a scan can give, and so the partitions to read. */
public final class ShardPruning {
  private ShardPruning() {}

  /** The hashes that placed those rows, at least one; null if any partition may hold some. */
  public static long @Nullable [] hashes(Plan.Scan scan, QueryContext context) {
    return scan.table().shardKey().isEmpty()
        ? null
        : hashes(scan.table(), new ColumnTests(context).ofEach(scan.conditions()));
  }

  public static long @Nullable [] hashes(TableSchema table, List<ColumnTest> tests) {
    List<Integer> key = table.shardKey();
    List<KeyRange> ranges =
        key.isEmpty() || table.options().reference() ? null : KeyRanges.of(tests, key);
    if (ranges == null || !KeyRanges.arePoints(ranges, key)) {
      return null;
    }
    if (ranges.isEmpty()) {
      // No row can pass, which any one partition will confirm.
      return new long[1];
    }
    List<SqlType> types = new ArrayList<>(key.size());
    List<ColumnVector> columns = new ArrayList<>(key.size());
    for (int part = 0; part < key.size(); part++) {
      types.add(table.columns().get(key.get(part)).type());
      VectorBuilder values = new VectorBuilder(types.getLast().layout(), ranges.size());
      for (KeyRange range : ranges) {
        values.append(range.equal().get(part));
      }
      columns.add(values.build());
    }
    return RowHashes.of(new Batch(columns, ranges.size()), types);
  }
}
