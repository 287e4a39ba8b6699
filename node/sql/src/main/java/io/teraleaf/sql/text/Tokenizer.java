package io.teraleaf.sql.text;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;

/**
 * A cursor over the tokens of a statement, which allocates nothing. It passes over comments, and
 * reads the inside of a versioned comment that is not newer than {@link #MYSQL_VERSION}.
 */
public final class Tokenizer {
  public static final int MYSQL_VERSION = 80400;

  /** The version of a comment that Teraleaf reads and others pass over, but no client drops. */
  public static final int TERALEAF_ONLY = 999_998;

  private static final String SINGLE_SYMBOLS = "(),;:.+-*/%^&|~!=<>{}";
  private static final String[] LONG_SYMBOLS = {
    "<=>", "->>", "<=", ">=", "<>", "!=", "<<", ">>", "&&", "||", ":=", "::", "->", "@@"
  };

  private final String sql;
  private final boolean prepared;
  private final SqlMode mode;
  private TokenKind kind = TokenKind.END;
  private int start;
  private int end;
  private boolean inVersionedComment;

  public Tokenizer(String sql, SqlMode mode) {
    this(sql, false, mode);
  }

  /** A question mark is a symbol in a prepared statement, and otherwise an error. */
  public Tokenizer(String sql, boolean prepared, SqlMode mode) {
    this.mode = mode;
    this.sql = sql;
    this.prepared = prepared;
  }

  /** A second cursor, on the same token. */
  public Tokenizer copy() {
    return copy(mode);
  }

  /** One that reads the tokens after this one in another mode. */
  Tokenizer copy(SqlMode changed) {
    Tokenizer copy = new Tokenizer(sql, prepared, changed);
    copy.kind = kind;
    copy.start = start;
    copy.end = end;
    copy.inVersionedComment = inVersionedComment;
    return copy;
  }

  public TokenKind kind() {
    return kind;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  /** A string is spelled with backslash escapes in any mode, so that its readers need no mode. */
  public String text() {
    String written = sql.substring(start, end);
    boolean isString =
        kind == TokenKind.STRING || (kind == TokenKind.USER_VARIABLE && at(start + 1) != '`');
    return isString && !mode.hasBackslashEscapes() ? written.replace("\\", "\\\\") : written;
  }

  /** Appends, as UTF-8, the value of a {@link TokenKind#STRING}. */
  public void appendString(ByteWriter out) {
    SqlText.appendString(out, sql, start, end, mode.hasBackslashEscapes());
  }

  /** The name that a {@link TokenKind#QUOTED_NAME} spells. */
  public String quotedName() {
    String quote = sql.substring(start, start + 1);
    return sql.substring(start + 1, end - 1).replace(quote + quote, quote);
  }

  public SqlMode mode() {
    return mode;
  }

  boolean isInVersionedComment() {
    return inVersionedComment;
  }

  public boolean isSymbol(char symbol) {
    return kind == TokenKind.SYMBOL && end == start + 1 && sql.charAt(start) == symbol;
  }

  /** Whether the token is this word, which is given in upper case. */
  public boolean isWord(String word) {
    if (kind != TokenKind.WORD || end - start != word.length()) {
      return false;
    }
    for (int i = 0; i < word.length(); i++) {
      char found = sql.charAt(start + i);
      if (found > 'z' || Character.toUpperCase(found) != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Moves to the next token.
   *
   * @throws SqlException if the text there is no token
   */
  public TokenKind next() {
    int previousEnd = end;
    boolean afterName = kind == TokenKind.NAME || kind == TokenKind.QUOTED_NAME;
    boolean afterQualifier = kind == TokenKind.SYMBOL && (at(start) == '.' || at(start) == '@');
    start = skipBlanks(end);
    boolean adjacent = start == previousEnd;
    char first = at(start);
    if (start == sql.length()) {
      if (inVersionedComment) {
        throw error();
      }
      return found(TokenKind.END, start);
    }
    if (first == '\'' || first == '"' || first == '`') {
      return found(quotesNames(first) ? TokenKind.QUOTED_NAME : TokenKind.STRING, quotedEnd(start));
    }
    if (adjacent && afterQualifier && isNameCharacter(first)) {
      return found(TokenKind.NAME, wordEnd(start));
    }
    if (isDigit(first) || (first == '.' && isDigit(at(start + 1)) && !(adjacent && afterName))) {
      return number();
    }
    if (isNameCharacter(first)) {
      return at(start + 1) == '\'' ? prefixedString(first) : word();
    }
    return first == '@' && at(start + 1) != '@' ? userVariable() : symbol(first);
  }

  private TokenKind found(TokenKind foundKind, int foundEnd) {
    kind = foundKind;
    end = foundEnd;
    return foundKind;
  }

  private TokenKind word() {
    int stop = wordEnd(start);
    // MySQL keeps $tag$ for dollar quoting, and its client probes for that with "select $$".
    if (at(start) == '$' && sql.indexOf('$', start + 1, stop) >= 0) {
      throw error();
    }
    boolean qualifies = at(stop) == '.' && isNameCharacter(at(stop + 1));
    return found(qualifies ? TokenKind.NAME : TokenKind.WORD, stop);
  }

  private TokenKind prefixedString(char prefix) {
    int radix =
        switch (prefix) {
          case 'x', 'X' -> 16;
          case 'b', 'B' -> 2;
          default -> 0;
        };
    if (radix == 0) {
      return prefix == 'n' || prefix == 'N'
          ? found(TokenKind.STRING, quotedEnd(start + 1))
          : word();
    }
    int stop = digitsEnd(start + 2, radix);
    if (at(stop) != '\'' || (radix == 16 && (stop - start) % 2 != 0)) {
      throw error();
    }
    return found(TokenKind.BITS, stop + 1);
  }

  private TokenKind number() {
    if (at(start) == '0' && (at(start + 1) == 'x' || at(start + 1) == 'b')) {
      int stop = digitsEnd(start + 2, at(start + 1) == 'x' ? 16 : 2);
      return stop > start + 2 && !isNameCharacter(at(stop)) ? found(TokenKind.BITS, stop) : word();
    }
    int stop = decimalDigitsEnd(start);
    boolean point = at(stop) == '.';
    if (point) {
      stop = decimalDigitsEnd(stop + 1);
    }
    if (at(stop) == 'e' || at(stop) == 'E') {
      int exponent = at(stop + 1) == '+' || at(stop + 1) == '-' ? stop + 2 : stop + 1;
      if (isDigit(at(exponent))) {
        return found(TokenKind.APPROXIMATE, decimalDigitsEnd(exponent));
      }
      if (point) {
        throw error();
      }
    }
    if (point) {
      return found(TokenKind.DECIMAL, stop);
    }
    return isNameCharacter(at(stop)) ? word() : found(TokenKind.INTEGER, stop);
  }

  private TokenKind userVariable() {
    int stop = start + 1;
    if (at(stop) == '\'' || at(stop) == '"' || at(stop) == '`') {
      return found(TokenKind.USER_VARIABLE, quotedEnd(stop));
    }
    while (isNameCharacter(at(stop)) || at(stop) == '.') {
      stop++;
    }
    if (stop == start + 1) {
      throw error();
    }
    return found(TokenKind.USER_VARIABLE, stop);
  }

  private TokenKind symbol(char first) {
    if (first != ',' && first != '(' && first != ')') {
      for (String symbol : LONG_SYMBOLS) {
        if (sql.startsWith(symbol, start)) {
          return found(TokenKind.SYMBOL, start + symbol.length());
        }
      }
      if (SINGLE_SYMBOLS.indexOf(first) < 0 && !(prepared && first == '?')) {
        throw error();
      }
    }
    return found(TokenKind.SYMBOL, start + 1);
  }

  private int skipBlanks(int from) {
    int position = from;
    while (position < sql.length()) {
      char first = sql.charAt(position);
      if (first == ' ' || (first >= '\t' && first <= '\r')) {
        position++;
      } else if (first == '#'
          || (first == '-' && at(position + 1) == '-' && at(position + 2) <= ' ')) {
        int lineEnd = sql.indexOf('\n', position);
        position = lineEnd < 0 ? sql.length() : lineEnd;
      } else if (first == '/' && at(position + 1) == '*') {
        position = enterComment(position);
      } else if (first == '*' && inVersionedComment && at(position + 1) == '/') {
        inVersionedComment = false;
        position += 2;
      } else {
        break;
      }
    }
    return position;
  }

  private int enterComment(int from) {
    if (at(from + 2) == '!') {
      int body = from + 3;
      int digits = decimalDigitsEnd(body) - body;
      int versionEnd = digits == 6 && at(body + 6) <= ' ' ? body + 6 : body + 5;
      int version = digits < 5 ? 0 : Integer.parseInt(sql, body, versionEnd, 10);
      if (version <= MYSQL_VERSION || version == TERALEAF_ONLY) {
        inVersionedComment = true;
        return digits < 5 ? body : versionEnd;
      }
    }
    int close = sql.indexOf("*/", from + 2);
    if (close < 0) {
      throw SqlText.syntaxError(sql, from);
    }
    return close + 2;
  }

  private boolean quotesNames(char quote) {
    return quote == '`' || (quote == '"' && mode.has(SqlMode.Flag.ANSI_QUOTES));
  }

  private int quotedEnd(int open) {
    char quote = sql.charAt(open);
    for (int position = open + 1; position < sql.length(); position++) {
      char found = sql.charAt(position);
      if (found == quote && at(position + 1) != quote) {
        return position + 1;
      }
      if (found == quote || (found == '\\' && !quotesNames(quote) && mode.hasBackslashEscapes())) {
        position++;
      }
    }
    throw error();
  }

  private int wordEnd(int from) {
    int position = from;
    while (isNameCharacter(at(position))) {
      position++;
    }
    return position;
  }

  private int decimalDigitsEnd(int from) {
    int position = from;
    while (isDigit(at(position))) {
      position++;
    }
    return position;
  }

  private int digitsEnd(int from, int radix) {
    int position = from;
    while (at(position) <= 'z' && Character.digit(at(position), radix) >= 0) {
      position++;
    }
    return position;
  }

  private char at(int position) {
    return position < sql.length() ? sql.charAt(position) : '\0';
  }

  private static boolean isDigit(char found) {
    return found >= '0' && found <= '9';
  }

  private static boolean isNameCharacter(char found) {
    return (found >= 'a' && found <= 'z')
        || (found >= 'A' && found <= 'Z')
        || isDigit(found)
        || found == '_'
        || found == '$'
        || found >= 0x80;
  }

  private SqlException error() {
    return SqlText.syntaxError(sql, start);
  }
}
