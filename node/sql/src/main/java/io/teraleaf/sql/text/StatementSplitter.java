package io.teraleaf.sql.text;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/**
 * Cuts a text into its statements, at each semicolon outside strings, names, comments and the
 * bodies of procedures. There is always at least one. Text that cannot be read stays in the last,
 * whose planning then fails.
 */
public final class StatementSplitter implements Iterator<String> {
  private final String sql;
  private final Supplier<SqlMode> mode;
  private Tokenizer tokens;
  private final ToIntFunction<Tokenizer> definitionEnd;

  /** Where the next statement starts, or negative after the last. */
  private int start;

  /**
   * Starts at the first statement.
   *
   * @param mode asked for each statement, since the one before may have changed it
   * @param definitionEnd given a cursor before a CREATE PROCEDURE, tells where that ends
   */
  public StatementSplitter(
      String sql, Supplier<SqlMode> mode, ToIntFunction<Tokenizer> definitionEnd) {
    this.mode = mode;
    this.definitionEnd = definitionEnd;
    this.sql = sql;
    tokens = new Tokenizer(sql, mode.get());
  }

  @Override
  public boolean hasNext() {
    return start >= 0;
  }

  @Override
  public String next() {
    if (start < 0) {
      throw new NoSuchElementException();
    }
    int from = start;
    int end = sql.indexOf(';', from) < 0 ? -1 : findSemicolon();
    if (end < 0 || onlySemicolonsFollow()) {
      start = -1;
      return sql.substring(from).stripLeading();
    }
    start = end + 1;
    return sql.substring(from, end).stripLeading();
  }

  private int findSemicolon() {
    tokens = tokens.copy(mode.get());
    try {
      int earliest = opensProcedure() ? definitionEnd.applyAsInt(tokens.copy()) : 0;
      while (tokens.next() != TokenKind.END) {
        if (tokens.isSymbol(';') && tokens.start() >= earliest && !tokens.isInVersionedComment()) {
          return tokens.start();
        }
      }
      return -1;
    } catch (SqlException _) {
      return -1;
    }
  }

  private boolean opensProcedure() {
    Tokenizer ahead = tokens.copy();
    ahead.next();
    if (!ahead.isWord("CREATE")) {
      return false;
    }
    ahead.next();
    return ahead.isWord("PROCEDURE") || ahead.isWord("FUNCTION") || ahead.isWord("DEFINER");
  }

  private boolean onlySemicolonsFollow() {
    Tokenizer ahead = tokens.copy();
    try {
      do {
        ahead.next();
      } while (ahead.isSymbol(';'));
      return ahead.kind() == TokenKind.END;
    } catch (SqlException _) {
      return false;
    }
  }
}
