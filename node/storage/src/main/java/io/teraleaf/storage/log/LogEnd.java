package io.teraleaf.storage.log;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/** The last durable record of a log; both are zero before the first. */
public record LogEnd(long epoch, long sequence) {
  public void write(ByteWriter out) {
    out.writeLongCount(epoch);
    out.writeLongCount(sequence);
  }

  public static LogEnd read(ByteReader in) {
    return new LogEnd(in.readLongCount(), in.readLongCount());
  }
}
