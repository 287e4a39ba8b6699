package io.teraleaf.core.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import java.util.Arrays;
import java.util.HexFormat;

/** The strings of JSON text in normal form. */
public final class JsonStrings {
  private static final String ESCAPED = "\"\\\b\f\n\r\t";
  private static final String ESCAPES = "\"\\bfnrt";

  /** The length of an escape by a character's code. */
  private static final int CODE_BYTES = 6;

  private JsonStrings() {}

  /**
   * Writes the string that opens at {@code from}, whatever escapes it uses, in normal form.
   *
   * @return where it ends, or if it is malformed, the complement of the fault's position
   */
  public static int normalize(ByteWriter out, byte[] text, int from, int to) {
    int copied = from;
    int at = from + 1;
    while (at < to && text[at] != '"') {
      if (text[at] >= 0 && text[at] < ' ') {
        return ~at;
      }
      if (text[at] != '\\') {
        at++;
        continue;
      }
      int character = escaped(text, at, to);
      if (character < 0) {
        return ~at;
      }
      out.writeRaw(text, copied, at - copied);
      if (needsEscape(character)) {
        escape(out, (byte) character);
      } else {
        byte[] encoded = Character.toString(character).getBytes(UTF_8);
        out.writeRaw(encoded, 0, encoded.length);
      }
      at += text[at + 1] == 'u' ? CODE_BYTES * Character.charCount(character) : 2;
      copied = at;
    }
    if (at == to) {
      return ~at;
    }
    out.writeRaw(text, copied, at + 1 - copied);
    return at + 1;
  }

  /** The character of the escape at {@code at}; negative if there is none. */
  private static int escaped(byte[] text, int at, int to) {
    int letter = at + 1 < to ? text[at + 1] : 0;
    if (letter != 'u') {
      int known = ESCAPES.indexOf(letter);
      return known >= 0 ? ESCAPED.charAt(known) : letter == '/' ? letter : -1;
    }
    int first = code(text, at, to);
    if (first < 0 || !Character.isSurrogate((char) first)) {
      return first;
    }
    int second = code(text, at + CODE_BYTES, to);
    return Character.isSurrogatePair((char) first, (char) second)
        ? Character.toCodePoint((char) first, (char) second)
        : -1;
  }

  private static int code(byte[] text, int at, int to) {
    if (at + CODE_BYTES > to || text[at] != '\\' || text[at + 1] != 'u') {
      return -1;
    }
    int code = 0;
    for (int digit = at + 2; digit < at + CODE_BYTES; digit++) {
      if (!HexFormat.isHexDigit(text[digit])) {
        return -1;
      }
      code = code << 4 | HexFormat.fromHexDigit(text[digit]);
    }
    return code;
  }

  private static boolean needsEscape(int character) {
    return character == '"' || character == '\\' || (character >= 0 && character < ' ');
  }

  /** Where the string that opens at {@code from} ends, after its closing quote. */
  public static int end(byte[] data, int from) {
    int at = from + 1;
    while (data[at] != '"') {
      at += data[at] == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  public static Json of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    ByteWriter out = new ByteWriter(bytes.length + 2);
    quote(out, bytes, 0, bytes.length);
    return Json.of(out);
  }

  /** Writes UTF-8 as a string. */
  public static void quote(ByteWriter out, byte[] text, int from, int to) {
    out.writeByte('"');
    int copied = from;
    for (int at = from; at < to; at++) {
      byte next = text[at];
      if (needsEscape(next)) {
        out.writeRaw(text, copied, at - copied);
        copied = at + 1;
        escape(out, next);
      }
    }
    out.writeRaw(text, copied, to - copied);
    out.writeByte('"');
  }

  private static void escape(ByteWriter out, byte character) {
    out.writeByte('\\');
    int known = ESCAPED.indexOf(character);
    if (known >= 0) {
      out.writeByte(ESCAPES.charAt(known));
    } else {
      ("u00" + HexFormat.of().toHexDigits(character)).chars().forEach(out::writeByte);
    }
  }

  /** Writes the characters of the string at {@code [from, to)}. */
  static void unquote(ByteWriter out, byte[] data, int from, int to) {
    int copied = from + 1;
    int at = copied;
    while (at < to - 1) {
      if (data[at] != '\\') {
        at++;
        continue;
      }
      out.writeRaw(data, copied, at - copied);
      boolean coded = data[at + 1] == 'u';
      out.writeByte(escaped(data, at, to));
      at += coded ? CODE_BYTES : 2;
      copied = at;
    }
    out.writeRaw(data, copied, to - 1 - copied);
  }

  /** Whether a string's characters are just what stands between its quotes. */
  public static boolean isPlain(Json string) {
    for (int at = string.from(); at < string.to(); at++) {
      if (string.data()[at] == '\\') {
        return false;
      }
    }
    return true;
  }

  /** The order of an object's keys. */
  public static int compareKeys(Json left, Json right) {
    if (isPlain(left) && isPlain(right)) {
      return compareBytes(left, right);
    }
    ByteWriter leftText = new ByteWriter();
    ByteWriter rightText = new ByteWriter();
    left.writeUnquoted(leftText);
    right.writeUnquoted(rightText);
    return compareBytes(Json.of(leftText), Json.of(rightText));
  }

  private static int compareBytes(Json left, Json right) {
    return left.length() != right.length()
        ? Integer.compare(left.length(), right.length())
        : Arrays.compareUnsigned(
            left.data(), left.from(), left.to(), right.data(), right.from(), right.to());
  }
}
