package io.teraleaf.sql.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Escapes;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;

/** Quotes and unquotes names and strings, and points at places in a statement. */
public final class SqlText {
  private static final int MAX_EXCERPT_CHARACTERS = 80;

  private SqlText() {}

  public static SqlException syntaxError(String sql, int position) {
    long line = 1 + sql.chars().limit(position).filter(found -> found == '\n').count();
    return new SqlException(
            ErrorCode.SYNTAX,
            "You have an error in your SQL syntax; check the manual for the right syntax to use near '%s' at line %s"
                .formatted(PasswordText.excerpt(sql, position, MAX_EXCERPT_CHARACTERS), line))
        .at(sql, position);
  }

  /** A range of text, cut short if need be but never inside a character. */
  public static String excerpt(String text, int from, int to, int maxLength) {
    if (to - from <= maxLength) {
      return text.substring(from, to);
    }
    int end = from + maxLength;
    return text.substring(from, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end);
  }

  public static String quoteName(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  /** A statement of ours with its names quoted as MySQL shows them in this mode. */
  public static String requoted(String statement, SqlMode mode) {
    if (!mode.has(SqlMode.Flag.ANSI_QUOTES)) {
      return statement;
    }
    StringBuilder text = new StringBuilder();
    Tokenizer tokens = new Tokenizer(statement, SqlMode.DEFAULT);
    int copied = 0;
    while (tokens.next() != TokenKind.END) {
      if (statement.charAt(tokens.start()) == '`') {
        text.append(statement, copied, tokens.start());
        text.append('"').append(tokens.quotedName().replace("\"", "\"\"")).append('"');
        copied = tokens.end();
      } else if (statement.charAt(tokens.start()) == '"') {
        text.append(statement, copied, tokens.start()).append(quoteString(unquote(tokens.text())));
        copied = tokens.end();
      }
    }
    return text.append(statement, copied, statement.length()).toString();
  }

  public static String quoteString(String text) {
    String escaped =
        text.replace("\\", "\\\\")
            .replace("'", "''")
            .replace("\0", "\\0")
            .replace("\n", "\\n")
            .replace("\r", "\\r");
    return '\'' + escaped + '\'';
  }

  /** As {@link #quoteString(String)}, for text that is read in this mode. */
  public static String quoteString(String text, SqlMode mode) {
    return mode.hasBackslashEscapes() ? quoteString(text) : "'" + text.replace("'", "''") + "'";
  }

  /** The name or string that a token spells, whichever quotes it has, if any. */
  public static String unquote(String token) {
    return switch (token.charAt(0)) {
      case '`' -> token.substring(1, token.length() - 1).replace("``", "`");
      case '\'', '"' -> unescape(token);
      default -> token.endsWith("'") ? unescape(token.substring(1)) : token;
    };
  }

  private static String unescape(String token) {
    ByteWriter out = new ByteWriter(token.length());
    appendString(out, token, 0, token.length(), true);
    return new String(out.array(), 0, out.size(), UTF_8);
  }

  /** Appends, as UTF-8, the value of the string token at {@code [from, to)}. */
  static void appendString(ByteWriter out, String sql, int from, int to, boolean escapes) {
    char quote = sql.charAt(to - 1);
    int position = sql.charAt(from) == quote ? from + 1 : from + 2;
    while (position < to - 1) {
      int character = sql.codePointAt(position);
      if (character == quote) {
        position++;
      } else if (character == '\\' && escapes) {
        character = Escapes.meaning(sql.codePointAt(++position));
        // These keep their backslash, for LIKE.
        if (character == '%' || character == '_') {
          out.writeByte('\\');
        }
      }
      position += Character.charCount(character);
      appendCharacter(out, character);
    }
  }

  private static void appendCharacter(ByteWriter out, int character) {
    if (character < 0x80) {
      out.writeByte(character);
    } else if (character >= Character.MIN_SURROGATE && character <= Character.MAX_SURROGATE) {
      throw new SqlException(
          ErrorCode.INVALID_CHARACTER_STRING,
          "Invalid utf8mb4 character string: '%X'".formatted(character));
    } else {
      int following = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
      out.writeByte((0xFF80 >> following) | (character >> (6 * following)));
      for (int shift = 6 * (following - 1); shift >= 0; shift -= 6) {
        out.writeByte(0x80 | ((character >> shift) & 0x3F));
      }
    }
  }
}
