package io.teraleaf.storage.log;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/**
 * One change in a log. Its epoch and sequence name the same change on every copy.
 *
 * @param epoch that of the primary which made it
 */
public record LogRecord(long epoch, long sequence, byte[] payload) {
  public void write(ByteWriter out) {
    out.writeLongCount(epoch);
    out.writeLongCount(sequence);
    out.writeBytes(payload);
  }

  public static LogRecord read(ByteReader in) {
    return new LogRecord(in.readLongCount(), in.readLongCount(), in.readBytes());
  }
}
