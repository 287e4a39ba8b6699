package io.teraleaf.cluster.backup.export;

import io.teraleaf.cluster.catalog.PartitionId;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.List;

/** Asks the primary of an epoch for some tables' rows at a timestamp that is in use. */
public record ExportRequest(
    PartitionId partition, long epoch, long timestamp, List<Long> tableIds) {
  void write(ByteWriter out) {
    partition.write(out);
    out.writeLongCount(epoch);
    out.writeLong(timestamp);
    out.writeList(tableIds, ByteWriter::writeLongCount);
  }

  static ExportRequest read(ByteReader in) {
    return new ExportRequest(
        PartitionId.read(in),
        in.readLongCount(),
        in.readLong(),
        in.readList(ByteReader::readLongCount));
  }
}
