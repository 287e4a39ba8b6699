package io.teraleaf.cluster.consensus;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/** An entry's place in the log. Unlike Ratis's own, it can be used without loading Ratis. */
record Position(long term, long index) {
  static final Position NONE = new Position(0, -1);

  void write(ByteWriter out) {
    out.writeLong(term);
    out.writeLong(index);
  }

  static Position read(ByteReader in) {
    return new Position(in.readLong(), in.readLong());
  }
}
