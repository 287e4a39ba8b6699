package io.teraleaf.sql.parser;

import static java.util.Objects.requireNonNull;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.text.CharacterSets;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.CommonTokenFactory;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.TokenFactory;
import org.antlr.v4.runtime.TokenSource;
import org.jspecify.annotations.Nullable;

/** Feeds the {@link Tokenizer}'s tokens to the generated parser. Keywords arrive as written. */
final class GrammarTokens implements TokenSource {
  /**
   * Bounds the memory of a parse tree, also in a small heap. A long VALUES list is not parsed as a
   * whole.
   */
  static final int MAX_TOKENS = Math.clamp(Runtime.getRuntime().maxMemory() >> 10, 1, 1_000_000);

  /** The grammar's keywords and symbols, by their spelling. */
  static final Map<String, Integer> TYPES = literalTypes();

  private final Tokenizer tokenizer;
  private int count;
  private int openParentheses;

  GrammarTokens(Tokenizer tokenizer) {
    this.tokenizer = tokenizer;
  }

  private static Map<String, Integer> literalTypes() {
    Map<String, Integer> types = new HashMap<>();
    for (int type = 1; type <= SqlParser.VOCABULARY.getMaxTokenType(); type++) {
      String quoted = SqlParser.VOCABULARY.getLiteralName(type);
      if (quoted != null) {
        types.put(quoted.substring(1, quoted.length() - 1), type);
      }
    }
    return Map.copyOf(types);
  }

  @Override
  public Token nextToken() {
    if (++count > MAX_TOKENS) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT, "The statement has more than " + MAX_TOKENS + " tokens");
    }
    TokenKind kind = tokenizer.next();
    // The parser looks past a whole run of parentheses before it enters any, and keeps what it saw.
    openParentheses += tokenizer.isSymbol('(') ? 1 : tokenizer.isSymbol(')') ? -1 : 0;
    if (openParentheses > Nesting.MAX_EXPRESSION_DEPTH) {
      throw Nesting.expressionTooDeep();
    }
    // Whatever reads the tree then needs no mode to tell a name from a string.
    String text =
        kind == TokenKind.QUOTED_NAME
            ? SqlText.quoteName(tokenizer.quotedName())
            : tokenizer.text();
    CommonToken token = new CommonToken(type(kind, text), text);
    token.setStartIndex(tokenizer.start());
    token.setStopIndex(tokenizer.end() - 1);
    return token;
  }

  private int type(TokenKind kind, String text) {
    return switch (kind) {
      case WORD -> wordType(text);
      case NAME -> SqlParser.IDENTIFIER;
      case QUOTED_NAME -> SqlParser.QUOTED_IDENTIFIER;
      case USER_VARIABLE -> SqlParser.USER_VARIABLE;
      case STRING -> SqlParser.STRING;
      case INTEGER -> SqlParser.INTEGER;
      case DECIMAL, APPROXIMATE -> SqlParser.FRACTION;
      case BITS -> SqlParser.BITS;
      case SYMBOL ->
          text.equals("||") && tokenizer.mode().has(SqlMode.Flag.PIPES_AS_CONCAT)
              ? SqlParser.CONCATENATION
              : requireNonNull(TYPES.get(text));
      case END -> Token.EOF;
    };
  }

  private int wordType(String word) {
    if (word.startsWith("_") && CharacterSets.isKnown(word.substring(1))) {
      return SqlParser.INTRODUCER;
    }
    String keyword = word.toUpperCase(Locale.ROOT);
    // Some letters outside ASCII have capitals within it.
    return tokenizer.isWord(keyword)
        ? TYPES.getOrDefault(keyword, SqlParser.IDENTIFIER)
        : SqlParser.IDENTIFIER;
  }

  @Override
  public int getLine() {
    return 0;
  }

  @Override
  public int getCharPositionInLine() {
    return -1;
  }

  @Override
  public @Nullable CharStream getInputStream() {
    return null;
  }

  @Override
  public String getSourceName() {
    return "statement";
  }

  @Override
  public void setTokenFactory(TokenFactory<?> factory) {
    throw new UnsupportedOperationException();
  }

  @Override
  public TokenFactory<?> getTokenFactory() {
    return CommonTokenFactory.DEFAULT;
  }
}
