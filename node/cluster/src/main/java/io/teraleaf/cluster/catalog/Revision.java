package io.teraleaf.cluster.catalog;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/**
 * A point in a catalog's history.
 *
 * @param term a random number for each term of a leader, which tells apart the histories of a
 *     catalog and of an old copy of it that was started again
 */
public record Revision(long term, long version) {
  public void write(ByteWriter out) {
    out.writeLong(term);
    out.writeLongCount(version);
  }

  public static Revision read(ByteReader in) {
    return new Revision(in.readLong(), in.readLongCount());
  }
}
