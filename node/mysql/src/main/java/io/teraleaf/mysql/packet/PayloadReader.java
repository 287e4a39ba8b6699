package io.teraleaf.mysql.packet;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import java.nio.charset.Charset;
import java.util.Arrays;

/** Reads the fields of one packet. A packet that ends early is a {@link SqlException}. */
public final class PayloadReader {
  private final byte[] bytes;
  private final int end;
  private int position;

  PayloadReader(byte[] bytes, int end) {
    this.bytes = bytes;
    this.end = end;
  }

  public int remaining() {
    return end - position;
  }

  /** Passes over bytes and gives the offset of the first. */
  public int skip(long length) {
    if (length < 0 || length > remaining()) {
      throw malformed();
    }
    int offset = position;
    position += (int) length;
    return offset;
  }

  /** A little-endian number of a fixed width. */
  public long fixed(int width) {
    int offset = skip(width);
    long value = 0;
    for (int i = 0; i < width; i++) {
      value |= (bytes[offset + i] & 0xFFL) << (Byte.SIZE * i);
    }
    return value;
  }

  /** A length-encoded number. */
  public long number() {
    int first = (int) fixed(1);
    return switch (first) {
      case Fields.TWO_BYTES -> fixed(2);
      case Fields.THREE_BYTES -> fixed(3);
      case Fields.EIGHT_BYTES -> fixed(8);
      default -> first;
    };
  }

  /** A bit of a bitmap that begins at an offset which {@link #skip} gave. */
  public boolean bit(int offset, int index) {
    return (bytes[offset + index / Byte.SIZE] >> (index % Byte.SIZE) & 1) != 0;
  }

  public byte[] bytes(long length) {
    int offset = skip(length);
    return Arrays.copyOfRange(bytes, offset, position);
  }

  /** Text up to a zero byte or the end of the packet. */
  public String terminated() {
    return terminated(CharacterSet.UTF8MB4);
  }

  public String terminated(CharacterSet set) {
    int start = position;
    int stop = start;
    while (stop < end && bytes[stop] != 0) {
      stop++;
    }
    position = Math.min(stop + 1, end);
    return new String(
        bytes,
        start,
        stop - start,
        Charset.forName(set.needsTranscoding() ? set.javaName() : "UTF-8"));
  }

  /** The rest of the packet, as the text of a statement. */
  public String statement(CharacterSet set, boolean backslashEscapes) {
    return StatementText.decode(bytes, skip(remaining()), end, set, backslashEscapes);
  }

  public static SqlException malformed() {
    return new SqlException(ErrorCode.MALFORMED_PACKET, "Malformed communication packet");
  }
}
