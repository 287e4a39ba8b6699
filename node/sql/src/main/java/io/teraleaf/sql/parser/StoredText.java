package io.teraleaf.sql.parser;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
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
    return of(
        source,
        tokens,
        token ->
            token.getType() == SqlParser.QUOTED_IDENTIFIER
                ? token.getText()
                : source.sql().substring(token.getStartIndex(), token.getStopIndex() + 1));
  }

  /** A dump gives a view no {@code sql_mode}, so its strings are spelled with backslash escapes. */
  static String ofQuery(Source source, ParserRuleContext query) {
    Map<Token, String> texts = new LinkedHashMap<>();
    for (TerminalNode each : Trees.all(query, TerminalNode.class)) {
      texts.put(
          each.getSymbol(), each.getText() + DefaultSpelling.escapeClause(each, source.mode()));
    }
    return of(source, List.copyOf(texts.keySet()), token -> requireNonNull(texts.get(token)));
  }

  static String ofQuery(Source source, List<Token> tokens) {
    return of(source, tokens, Token::getText);
  }

  private static String of(Source source, List<Token> tokens, Function<Token, String> spelling) {
    StringBuilder text = new StringBuilder();
    int end = tokens.getFirst().getStartIndex();
    for (Token token : tokens) {
      String gap = source.sql().substring(end, token.getStartIndex());
      text.append(hasVersionMark(gap) ? " " : gap).append(spelling.apply(token));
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
