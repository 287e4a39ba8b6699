package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.UUID;

/** The ids of nodes and clusters as bytes. */
public final class Ids {
  private Ids() {}

  public static void write(ByteWriter out, UUID id) {
    out.writeLong(id.getMostSignificantBits());
    out.writeLong(id.getLeastSignificantBits());
  }

  public static UUID read(ByteReader in) {
    return new UUID(in.readLong(), in.readLong());
  }
}
