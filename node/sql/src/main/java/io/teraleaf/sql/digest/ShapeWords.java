package io.teraleaf.sql.digest;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.parser.Keywords;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The tokens of a statement, with a mark for each value and one for each list of values or rows.
 */
final class ShapeWords {
  /** Statements that agree in so many have one shape. */
  private static final int MAX_WORDS = 16_384;

  private static final String VALUE = "?";
  private static final List<String> LIST = List.of("(", "...", ")");
  private static final Map<String, Boolean> RESERVED = new HashMap<>(Keywords.all());

  private final List<String> words = new ArrayList<>();
  private Tokenizer tokens;
  private int depth;

  /** Whether VALUES would begin the rows of an INSERT, as it is also a function and a name. */
  private boolean awaitsRows;

  ShapeWords(String sql, SqlMode mode) {
    tokens = new Tokenizer(sql, true, mode);
  }

  static boolean isReserved(String word) {
    return RESERVED.getOrDefault(word, false);
  }

  /**
   * Reads them all.
   *
   * @throws SqlException if some of the text is no token
   */
  List<String> read() {
    while (words.size() < MAX_WORDS && tokens.next() != TokenKind.END) {
      if (tokens.kind().isLiteral() || tokens.isSymbol('?') || (isWordValue() && followsSymbol())) {
        value();
      } else if (tokens.kind() == TokenKind.WORD) {
        word();
      } else {
        depth += nesting(tokens);
        words.add(tokens.text());
      }
    }
    while (last().equals(";")) {
      words.removeLast();
    }
    return words;
  }

  private void value() {
    if (last().startsWith("_") && CharacterSets.isKnown(last().substring(1))) {
      words.removeLast();
    }
    if (last().equals("-") || last().equals("+")) {
      String sign = words.removeLast();
      if (!followsSymbol() && (!isReserved(last()) || last().equals("NULL"))) {
        words.add(sign);
      }
    }
    // Strings side by side are one value.
    if (tokens.kind() != TokenKind.STRING || !last().equals(VALUE)) {
      words.add(VALUE);
    }
  }

  private void word() {
    String upper = tokens.text().toUpperCase(Locale.ROOT);
    boolean keyword = isReserved(upper) || (words.isEmpty() && RESERVED.containsKey(upper));
    words.add(keyword ? upper : tokens.text());
    switch (upper) {
      case "IN" -> foldValues();
      case "INSERT", "REPLACE" -> awaitsRows |= words.size() <= 2 && !words.contains("SELECT");
      case "SELECT", "SET", "UPDATE" -> awaitsRows = false;
      case "VALUES", "VALUE" -> {
        if (awaitsRows && depth == 0) {
          foldRows();
        }
      }
      default -> {}
    }
  }

  /** Folds the list that follows, if it has only values or rows of values. */
  private void foldValues() {
    Tokenizer start = tokens.copy();
    int open = 0;
    do {
      tokens.next();
      open += nesting(tokens);
      if (!isOfValueList()) {
        tokens = start;
        return;
      }
    } while (open > 0);
    if (open == 0 && tokens.isSymbol(')')) {
      words.addAll(LIST);
    } else {
      tokens = start;
    }
  }

  private boolean isOfValueList() {
    return switch (tokens.kind()) {
      case SYMBOL -> "(),?+-".contains(tokens.text());
      case WORD ->
          isWordValue()
              || tokens.isWord("DATE")
              || tokens.isWord("TIME")
              || tokens.isWord("TIMESTAMP")
              || (tokens.text().startsWith("_")
                  && CharacterSets.isKnown(tokens.text().substring(1)));
      default -> tokens.kind().isLiteral();
    };
  }

  /** Folds the rows that follow, whatever their cells are. */
  private void foldRows() {
    Tokenizer ahead = tokens.copy();
    ahead.next();
    if (ahead.isSymbol('(')) {
      words.addAll(LIST);
    }
    while (ahead.isSymbol('(')) {
      for (int open = 1; open > 0 && ahead.next() != TokenKind.END; ) {
        open += nesting(ahead);
      }
      tokens = ahead.copy();
      ahead.next();
      if (!ahead.isSymbol(',')) {
        return;
      }
      ahead.next();
    }
  }

  private boolean isWordValue() {
    return tokens.isWord("NULL") || tokens.isWord("TRUE") || tokens.isWord("FALSE");
  }

  /** Whether an operand is due, after an operator, a comma or an opening parenthesis. */
  private boolean followsSymbol() {
    return !words.isEmpty() && "(,=<>!+-*/%^&|~:".indexOf(last().charAt(0)) >= 0;
  }

  private String last() {
    return words.isEmpty() ? "" : words.getLast();
  }

  private static int nesting(Tokenizer cursor) {
    return cursor.isSymbol('(') ? 1 : cursor.isSymbol(')') ? -1 : 0;
  }
}
