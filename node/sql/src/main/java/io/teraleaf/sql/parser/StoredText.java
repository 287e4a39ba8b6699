package io.teraleaf.sql.parser;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Cuts the text of a view or a procedure out of its statement, so that it parses by itself. */
final class StoredText {
  static final int MAX_LENGTH = 1 << 20;

  private StoredText() {}

  /**
   * The text from one part to another. It has no marks of versioned comments, which need not be
   * paired within it, and its names are in backticks whatever {@code sql_mode} was.
   */
  static String of(Source source, ParserRuleContext part) {
    return of(
        source, Trees.all(part, TerminalNode.class).stream().map(TerminalNode::getSymbol).toList());
  }

  static String of(Source source, List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    int end = tokens.getFirst().getStartIndex();
    for (Token token : tokens) {
      String gap = source.sql().substring(end, token.getStartIndex());
      text.append(hasVersionMark(gap) ? " " : gap).append(token.getText());
      end = token.getStopIndex() + 1;
    }
    if (text.length() > MAX_LENGTH) {
      throw new SqlException(
          ErrorCode.DEFINITION_TOO_LONG,
          "A view or a procedure may have " + MAX_LENGTH + " characters");
    }
    return text.toString();
  }

  private static boolean hasVersionMark(String gap) {
    return gap.contains("/*!") || gap.replaceAll("(?s)/\\*.*?\\*/", "").contains("*/");
  }
}
