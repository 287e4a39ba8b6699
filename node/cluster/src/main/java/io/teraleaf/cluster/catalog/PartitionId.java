package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/** A partition of a database. Database ids are never reused. */
public record PartitionId(long databaseId, int index) {
  public void write(ByteWriter out) {
    out.writeLongCount(databaseId);
    out.writeCount(index);
  }

  public static PartitionId read(ByteReader in) {
    return new PartitionId(in.readLongCount(), in.readCount());
  }
}
