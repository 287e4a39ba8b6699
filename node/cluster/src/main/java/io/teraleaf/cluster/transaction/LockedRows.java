package io.teraleaf.cluster.transaction;

import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BatchBuilder;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.storage.transaction.KeyMatches;
import java.util.Collection;

/**
 * The rows that have some keys, in no particular order. Row {@code i} equals key {@code keys[i]}.
 *
 * @param rowIds good for this step and the next
 * @param rows with all of the table's columns
 * @param complete false if more rows have the keys; once these are deleted, the next call finds
 *     others
 */
@SuppressWarnings("ArrayRecordComponent")
public record LockedRows(int[] keys, ColumnVector rowIds, Batch rows, boolean complete) {
  /** The matches in one partition, of the keys at {@code positions} among all that were sought. */
  record Part(int partition, int[] positions, KeyMatches matches) {}

  static LockedRows of(TableSchema table, Collection<Part> parts, boolean complete) {
    int count = 0;
    for (Part part : parts) {
      count += part.matches().rows().size();
    }
    int[] keys = new int[count];
    long[] partitions = new long[count];
    long[] addresses = new long[count];
    BatchBuilder rows = new BatchBuilder(table.types(), count);
    for (Part part : parts) {
      KeyMatches matches = part.matches();
      for (int row = 0, at = rows.size(); row < matches.rows().size(); row++, at++) {
        keys[at] = part.positions()[matches.keys()[row]];
        partitions[at] = part.partition();
        addresses[at] = matches.addresses()[row];
      }
      if (matches.rows().size() > 0) {
        rows.append(matches.rows());
      }
    }
    return new LockedRows(
        keys, new WideVector(partitions, addresses, null, null, count), rows.build(), complete);
  }
}
