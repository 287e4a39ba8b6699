package io.teraleaf.cluster.exchange;

import io.teraleaf.cluster.catalog.Ids;
import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.UUID;

/**
 * Rows that a node holds ready for one receiver. The id is random, so a later life cannot reuse it.
 */
public record Source(UUID node, UUID offer) {
  public static void write(ByteWriter out, Source source) {
    Ids.write(out, source.node);
    Ids.write(out, source.offer);
  }

  public static Source read(ByteReader in) {
    return new Source(Ids.read(in), Ids.read(in));
  }
}
