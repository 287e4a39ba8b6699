package io.teraleaf.mysql.packet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;

/** Writes the protocol's field types. */
public final class Fields {
  /** The least number that does not fit the one-byte form. */
  private static final int ONE_BYTE_LIMIT = 0xFB;

  static final int TWO_BYTES = 0xFC;
  static final int THREE_BYTES = 0xFD;
  static final int EIGHT_BYTES = 0xFE;

  private Fields() {}

  /** A little-endian number of a fixed width. */
  public static void fixed(ByteWriter out, long value, int width) {
    int offset = out.extend(width);
    byte[] bytes = out.array();
    for (int i = 0; i < width; i++) {
      bytes[offset + i] = (byte) (value >>> (Byte.SIZE * i));
    }
  }

  /** A length-encoded number, which is unsigned. */
  public static void number(ByteWriter out, long value) {
    if (value < 0 || value >= 1 << 24) {
      out.writeByte(EIGHT_BYTES);
      fixed(out, value, 8);
    } else if (value < ONE_BYTE_LIMIT) {
      out.writeByte((int) value);
    } else if (value < 1 << 16) {
      out.writeByte(TWO_BYTES);
      fixed(out, value, 2);
    } else {
      out.writeByte(THREE_BYTES);
      fixed(out, value, 3);
    }
  }

  /** Text after its length. */
  public static void counted(ByteWriter out, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    number(out, bytes.length);
    out.writeRaw(bytes, 0, bytes.length);
  }

  /** Text before a zero byte. */
  public static void terminated(ByteWriter out, String text) {
    bare(out, text);
    out.writeByte(0);
  }

  /** Text whose length is fixed or is the rest of the packet. */
  public static void bare(ByteWriter out, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    out.writeRaw(bytes, 0, bytes.length);
  }
}
