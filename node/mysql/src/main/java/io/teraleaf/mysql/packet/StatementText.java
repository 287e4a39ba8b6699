package io.teraleaf.mysql.packet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Escapes;
import io.teraleaf.core.convert.Transcoding;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.CharacterSet;
import java.nio.charset.Charset;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;

/**
 * Turns a statement's bytes into text. Drivers put the raw bytes of a BLOB between quotes, so a
 * literal that is not valid text is respelled in hexadecimal, which keeps every byte. Such bytes
 * anywhere else but in a comment are an error. In a character set other than UTF-8 nearly all bytes
 * are text, so the literals of a write are respelled with the name of that set.
 */
final class StatementText {
  private static final char REPLACEMENT = '\uFFFD';
  private static final int SHOWN_BYTES = 16;

  /** The first six letters of the statements that may store a literal in a BLOB. */
  private static final Set<String> WRITES = Set.of("INSERT", "REPLAC", "UPDATE");

  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private final byte[] bytes;
  private final int start;
  private final int end;
  private final CharacterSet set;
  private final boolean escapes;
  private final StringBuilder text = new StringBuilder();

  /** Bytes before this offset are in {@link #text}. */
  private int copied;

  /** Whether no word of the current statement has been passed. */
  private boolean atOpening = true;

  private boolean inWrite;

  private StatementText(byte[] bytes, int start, int end, CharacterSet set, boolean escapes) {
    this.escapes = escapes;
    this.set = set;
    this.bytes = bytes;
    this.start = start;
    this.end = end;
    copied = start;
  }

  static String decode(byte[] bytes, int from, int to, CharacterSet set, boolean escapes) {
    if (set.needsTranscoding() && Utf8.asciiUntil(bytes, from, to) < to) {
      return new StatementText(bytes, from, to, set, escapes).respell();
    }
    String text = new String(bytes, from, to - from, UTF_8);
    return text.indexOf(REPLACEMENT) < 0
        ? text
        : new StatementText(bytes, from, to, CharacterSet.UTF8MB4, escapes).respell();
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
            default -> code(position);
          };
    }
    copyUpTo(end);
    return text.toString();
  }

  private int code(int position) {
    if (bytes[position] == ';') {
      atOpening = true;
    } else if (atOpening && Character.isLetter(bytes[position])) {
      atOpening = false;
      String word = new String(bytes, position, Math.min(6, end - position), ISO_8859_1);
      inWrite = WRITES.contains(word.toUpperCase(Locale.ROOT));
    }
    return next(position);
  }

  private int next(int position) {
    return position + Transcoding.widthAt(set, bytes, position, end);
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
    text.append(new String(bytes, from, copied - from, Charset.forName(set.javaName())));
    return copied;
  }

  private int literal(int open) {
    byte quote = bytes[open];
    ByteWriter value = new ByteWriter(SHOWN_BYTES);
    for (int position = open + 1; position < end; position++) {
      byte current = bytes[position];
      boolean hasNext = position + 1 < end;
      if (next(position) > position + 1) {
        value.writeRaw(bytes, position++, 2);
      } else if (current == '\\' && escapes && hasNext) {
        unescape(bytes[++position], value);
      } else if (current != quote) {
        value.writeByte(current);
      } else if (hasNext && bytes[position + 1] == quote) {
        value.writeByte(bytes[++position]);
      } else {
        if (Utf8.asciiUntil(bytes, open, position) < position) {
          respell(open, position + 1, value);
        }
        return position + 1;
      }
    }
    return end;
  }

  private void respell(int open, int close, ByteWriter value) {
    boolean introduced = followsIntroducer(open);
    if ((introduced || isNational(open) || !set.needsTranscoding())
        && Utf8.isValid(bytes, open, close)) {
      copyUpTo(open);
      text.append(new String(bytes, open, close - open, UTF_8));
      copied = close;
      return;
    }
    boolean isText =
        !introduced && Transcoding.decode(set, bytes, open, close, new ByteWriter()) == close;
    if (isText && (!inWrite || isNational(open))) {
      return;
    }
    copyUpTo(open);
    text.append(introduced ? "" : isText ? " _" + set.sqlName() : " _binary").append(" x'");
    HEX.formatHex(text, value.array(), 0, value.size()).append('\'');
    copied = close;
  }

  /** Whether the literal is {@code N'...'}, which is UTF-8 on any connection. */
  private boolean isNational(int quote) {
    return quote > start
        && Character.toUpperCase(bytes[quote - 1]) == 'N'
        && (quote - 1 == start || !Character.isLetterOrDigit(bytes[quote - 2]));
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
    ByteWriter decoded = new ByteWriter(limit - copied);
    if (Transcoding.decode(set, bytes, copied, limit, decoded) < limit) {
      int first = copied;
      while (bytes[first] >= 0) {
        first++;
      }
      throw new SqlException(
          ErrorCode.INVALID_CHARACTER_STRING,
          "Invalid %s character string: '%s'"
              .formatted(
                  set.sqlName(),
                  HEX.formatHex(bytes, first, Math.min(limit, first + SHOWN_BYTES))));
    }
    text.append(new String(decoded.array(), 0, decoded.size(), UTF_8));
    copied = limit;
  }

  /** The offset past the next occurrence of a mark, or the end. */
  private int after(String mark, int from) {
    for (int position = from; position < end; position = next(position)) {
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
