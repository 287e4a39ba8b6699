package io.teraleaf.mysql.packet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Escapes;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.HexFormat;

/**
 * Turns a statement's bytes into text. Drivers put the raw bytes of a BLOB between quotes, so a
 * literal that is not valid UTF-8 is respelled in hexadecimal, which keeps every byte. Such bytes
 * anywhere else but in a comment are an error.
 */
final class StatementText {
  private static final char REPLACEMENT = '\uFFFD';
  private static final int SHOWN_BYTES = 16;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final byte[] bytes;
  private final int start;
  private final int end;
  private final StringBuilder text = new StringBuilder();

  /** Bytes before this offset are in {@link #text}. */
  private int copied;

  private StatementText(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    copied = start;
  }

  static String decode(byte[] bytes, int from, int to) {
    String text = new String(bytes, from, to - from, UTF_8);
    return text.indexOf(REPLACEMENT) < 0 ? text : new StatementText(bytes, from, to).respell();
  }

  private String respell() {
    int position = start;
    while (position < end) {
      position =
          switch (bytes[position]) {
            case '\'', '"' -> literal(position);
            case '`' -> after("`", position + 1);
            case '#' -> comment(position, "\n");
            case '-' -> startsDashComment(position) ? comment(position, "\n") : position + 1;
            case '/' -> startsBlockComment(position) ? comment(position, "*/") : position + 1;
            default -> position + 1;
          };
    }
    copyUpTo(end);
    return text.toString();
  }

  private boolean startsDashComment(int position) {
    return matches("--", position) && position + 2 < end && (bytes[position + 2] & 0xFF) <= ' ';
  }

  /** The content of a versioned comment is code. */
  private boolean startsBlockComment(int position) {
    return matches("/*", position) && !matches("/*!", position);
  }

  private int comment(int from, String terminator) {
    copyUpTo(from);
    copied = after(terminator, from + terminator.length());
    text.append(new String(bytes, from, copied - from, UTF_8));
    return copied;
  }

  private int literal(int open) {
    byte quote = bytes[open];
    ByteWriter value = new ByteWriter(SHOWN_BYTES);
    for (int position = open + 1; position < end; position++) {
      byte current = bytes[position];
      boolean hasNext = position + 1 < end;
      if (current == '\\' && hasNext) {
        unescape(bytes[++position], value);
      } else if (current != quote) {
        value.writeByte(current);
      } else if (hasNext && bytes[position + 1] == quote) {
        value.writeByte(bytes[++position]);
      } else {
        if (!Utf8.isValid(bytes, open, position)) {
          copyUpTo(open);
          text.append(followsIntroducer(open) ? " x'" : " _binary x'");
          HEX.formatHex(text, value.array(), 0, value.size()).append('\'');
          copied = position + 1;
        }
        return position + 1;
      }
    }
    return end;
  }

  private static void unescape(byte escaped, ByteWriter value) {
    if (escaped == '%' || escaped == '_') {
      value.writeByte('\\');
    }
    value.writeByte(Escapes.meaning(escaped));
  }

  /** Whether a word such as {@code _binary} comes before the quote. */
  private boolean followsIntroducer(int quote) {
    int position = quote - 1;
    while (position >= start && Character.isWhitespace(bytes[position])) {
      position--;
    }
    while (position >= start && Character.isLetterOrDigit(bytes[position])) {
      position--;
    }
    return position >= start
        && bytes[position] == '_'
        && (position == start || !Character.isLetterOrDigit(bytes[position - 1]));
  }

  private void copyUpTo(int limit) {
    if (!Utf8.isValid(bytes, copied, limit)) {
      int first = copied;
      while (bytes[first] >= 0) {
        first++;
      }
      throw new SqlException(
          ErrorCode.INVALID_CHARACTER_STRING,
          "Invalid utf8mb4 character string: '%s'"
              .formatted(HEX.formatHex(bytes, first, Math.min(limit, first + SHOWN_BYTES))));
    }
    text.append(new String(bytes, copied, limit - copied, UTF_8));
    copied = limit;
  }

  /** The offset past the next occurrence of a mark, or the end. */
  private int after(String mark, int from) {
    for (int position = from; position < end; position++) {
      if (matches(mark, position)) {
        return position + mark.length();
      }
    }
    return end;
  }

  private boolean matches(String mark, int position) {
    for (int i = 0; i < mark.length(); i++) {
      if (position + i >= end || bytes[position + i] != mark.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
