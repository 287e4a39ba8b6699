package io.teraleaf.execution.profile;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/**
 * What a scan did in one copy of a partition.
 *
 * @param leaf empty until the profile reaches the aggregator
 * @param rowsRead the rows that were neither skipped nor answered from metadata
 * @param rows those that passed
 * @param nanos the time of the scan, and of the operators that its threads fed with these rows
 */
public record PartitionWork(int partition, String leaf, long rowsRead, long rows, long nanos) {
  PartitionWork plus(PartitionWork other) {
    return new PartitionWork(
        partition, leaf, rowsRead + other.rowsRead, rows + other.rows, nanos + other.nanos);
  }

  PartitionWork on(String name) {
    return new PartitionWork(partition, name, rowsRead, rows, nanos);
  }

  void write(ByteWriter out) {
    out.writeInt(partition);
    out.writeLong(rowsRead);
    out.writeLong(rows);
    out.writeLong(nanos);
  }

  static PartitionWork read(ByteReader in) {
    return new PartitionWork(in.readInt(), "", in.readLong(), in.readLong(), in.readLong());
  }
}
