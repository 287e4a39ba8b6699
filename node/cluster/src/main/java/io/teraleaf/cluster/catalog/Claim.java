package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.UUID;

/** The life of an aggregator that is changing a table's indexes, or filling a new database. */
public record Claim(UUID node, long life) {
  public void write(ByteWriter out) {
    Ids.write(out, node);
    out.writeLong(life);
  }

  public static Claim read(ByteReader in) {
    return new Claim(Ids.read(in), in.readLong());
  }
}
