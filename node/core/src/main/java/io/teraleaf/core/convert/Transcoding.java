package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.vector.BytesVector;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Converts between valid UTF-8, which a node holds, and the bytes of a character set. */
public final class Transcoding {
  private static final int BYTE_MASK = 0xFF;

  private Transcoding() {}

  /** Where the first character that the set lacks starts, or {@code to}. */
  public static int heldUntil(CharacterSet set, byte[] text, int from, int to) {
    if (set == CharacterSet.UTF8MB4 || set == CharacterSet.BINARY) {
      return to;
    }
    boolean hasAscii = set != CharacterSet.SWE7;
    int at = hasAscii ? Utf8.asciiUntil(text, from, to) : from;
    if (at < to && LongCodes.serves(set)) {
      return LongCodes.of(set).heldUntil(text, at, to);
    }
    CodePage page = at < to && set.needsTranscoding() ? CodePage.of(set) : null;
    while (at < to) {
      int next = Utf8.skip(text, at, to, 1);
      if (page == null ? next - at > 3 : page.codeOf(codePoint(text, at, next)) == CodePage.NONE) {
        break;
      }
      at = hasAscii ? Utf8.asciiUntil(text, next, to) : next;
    }
    return at;
  }

  /** Where the text ends if it may take this many of the set's bytes. */
  public static int skipBytes(CharacterSet set, byte[] text, int from, int to, long bytes) {
    if (!set.needsTranscoding()) {
      return from + (int) Math.min(bytes, to - from);
    }
    if (LongCodes.serves(set)) {
      return LongCodes.of(set).skipBytes(text, from, to, bytes);
    }
    int at = from;
    CodePage page = CodePage.of(set);
    for (long left = bytes; at < to; ) {
      int next = Utf8.skip(text, at, to, 1);
      left -= page.codeOf(codePoint(text, at, next)) > BYTE_MASK ? set.maxBytes() : 1;
      if (left < 0) {
        break;
      }
      at = next;
    }
    return at;
  }

  /**
   * Appends the text, still as UTF-8, with a question mark for each character that the set lacks.
   */
  public static void narrow(CharacterSet set, byte[] text, int from, int to, ByteWriter out) {
    for (int at = from; at < to; ) {
      int held = heldUntil(set, text, at, to);
      out.writeRaw(text, at, held - at);
      if (held < to) {
        out.writeByte('?');
      }
      at = Utf8.skip(text, held, to, 1);
    }
  }

  /** Appends the set's bytes, with a question mark for each character that it lacks. */
  public static void encode(CharacterSet set, byte[] text, int from, int to, ByteWriter out) {
    if (!set.needsTranscoding()) {
      narrow(set, text, from, to, out);
      return;
    }
    if (LongCodes.serves(set)) {
      LongCodes.of(set).encode(text, from, to, out);
      return;
    }
    CodePage page = CodePage.of(set);
    for (int at = from; at < to; ) {
      int next = Utf8.skip(text, at, to, 1);
      char code = page.codeOf(codePoint(text, at, next));
      if (code != CodePage.NONE && code > BYTE_MASK) {
        out.writeByte(code >> Byte.SIZE);
      }
      out.writeByte(code == CodePage.NONE ? '?' : code & BYTE_MASK);
      at = next;
    }
  }

  public static BytesVector encode(CharacterSet set, BytesVector text) {
    return rewritten(
        text, (out, row) -> encode(set, text.data(), text.starts()[row], text.ends()[row], out));
  }

  /** The strings that the writer appends for the rows that are not NULL. */
  static BytesVector rewritten(BytesVector strings, ObjIntConsumer<ByteWriter> writer) {
    ByteWriter out = new ByteWriter();
    int[] starts = new int[strings.size()];
    int[] ends = new int[strings.size()];
    for (int row = 0; row < starts.length; row++) {
      starts[row] = out.size();
      if (!strings.isNull(row)) {
        writer.accept(out, row);
      }
      ends[row] = out.size();
    }
    return new BytesVector(out.array(), starts, ends, strings.nulls(), starts.length);
  }

  public static byte[] encode(CharacterSet set, byte[] text) {
    ByteWriter out = new ByteWriter(text.length);
    encode(set, text, 0, text.length, out);
    return out.toByteArray();
  }

  /** Appends the UTF-8 for a set's bytes, and gives where the first bad one is, or {@code to}. */
  public static int decode(CharacterSet set, byte[] bytes, int from, int to, ByteWriter out) {
    if (!set.needsTranscoding()) {
      int valid = Utf8.validUntil(bytes, from, to);
      out.writeRaw(bytes, from, valid - from);
      return valid;
    }
    if (LongCodes.serves(set)) {
      return LongCodes.of(set).decode(bytes, from, to, out);
    }
    CodePage page = CodePage.of(set);
    for (int at = from; at < to; ) {
      int width = widthAt(set, bytes, at, to);
      char character = page.characterOf(code(bytes, at, width));
      if (character == CodePage.NONE) {
        return at;
      }
      appendUtf8(character, out);
      at += width;
    }
    return to;
  }

  /** Null if the bytes are not all the set's. */
  public static byte @Nullable [] decode(CharacterSet set, byte[] bytes) {
    ByteWriter out = new ByteWriter(bytes.length);
    return decode(set, bytes, 0, bytes.length, out) < bytes.length ? null : out.toByteArray();
  }

  /** Two at the start of a double-byte character, whose second byte may look like ASCII. */
  public static int widthAt(CharacterSet set, byte[] bytes, int at, int to) {
    if (set == CharacterSet.GB18030) {
      // A code of four bytes is two such pairs.
      return bytes[at] < 0 && at + 1 < to && bytes[at + 1] != '\'' && bytes[at + 1] != '"' ? 2 : 1;
    }
    return bytes[at] < 0
            && set.maxBytes() == 2
            && at + 1 < to
            && CodePage.of(set).characterOf(code(bytes, at, 2)) != CodePage.NONE
        ? 2
        : 1;
  }

  private static int code(byte[] bytes, int at, int width) {
    int first = bytes[at] & BYTE_MASK;
    return width == 1 ? first : first << Byte.SIZE | (bytes[at + 1] & BYTE_MASK);
  }

  static int codePoint(byte[] text, int from, int to) {
    int codePoint = text[from] & (to - from == 1 ? 0x7F : 0x7F >> Math.min(to - from, 4));
    for (int at = from + 1; at < Math.min(to, from + 4); at++) {
      codePoint = codePoint << 6 | (text[at] & 0x3F);
    }
    return codePoint;
  }

  private static void appendUtf8(char character, ByteWriter out) {
    if (character < 0x80) {
      out.writeByte(character);
      return;
    }
    if (character < 0x800) {
      out.writeByte(0xC0 | character >> 6);
    } else {
      out.writeByte(0xE0 | character >> 12);
      out.writeByte(0x80 | (character >> 6 & 0x3F));
    }
    out.writeByte(0x80 | (character & 0x3F));
  }
}
