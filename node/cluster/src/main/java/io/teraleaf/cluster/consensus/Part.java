package io.teraleaf.cluster.consensus;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import java.util.Arrays;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/**
 * A log entry: a piece of a value, which takes effect with its last piece.
 *
 * @param term that of the writer; the entry is ignored if it reached the log in another
 * @param bytes those of the value from {@code offset} on
 */
record Part(long term, String name, int valueBytes, int offset, byte[] bytes) {
  static Part of(long term, String name, byte[] value, int offset) {
    int end = Math.min(value.length, offset + RatisSettings.PART_BYTES);
    return new Part(term, name, value.length, offset, Arrays.copyOfRange(value, offset, end));
  }

  boolean isLast() {
    return offset + bytes.length == valueBytes;
  }

  ByteString encode() {
    ByteWriter out = new ByteWriter(bytes.length + 64);
    out.writeLongCount(term);
    out.writeString(name);
    out.writeCount(valueBytes);
    out.writeCount(offset);
    out.writeBytes(bytes);
    return ByteString.copyFrom(out.array(), 0, out.size());
  }

  static Part decode(ByteString entry) {
    ByteReader in = new ByteReader(entry.toByteArray());
    return new Part(
        in.readLongCount(), in.readString(), in.readCount(), in.readCount(), in.readBytes());
  }
}
