package io.teraleaf.cluster.catalog;

import io.teraleaf.cluster.transport.Address;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.UUID;

/** A leaf that has joined, as it was last seen. It is known by its id; its address may change. */
public record LeafEntry(UUID id, Address address, int cores) {
  public void write(ByteWriter out) {
    Ids.write(out, id);
    address.write(out);
    out.writeCount(cores);
  }

  public static LeafEntry read(ByteReader in) {
    return new LeafEntry(Ids.read(in), Address.read(in), in.readCount());
  }
}
