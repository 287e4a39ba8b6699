package io.teraleaf.sql.parser;

import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the comment of hints that may follow the first SELECT of a query's outermost level. */
final class Hints {
  private static final String OPENING = "/*+";
  private static final Pattern TIME_LIMIT =
      Pattern.compile(
          "\\bMAX_EXECUTION_TIME\\s*\\(\\s*(\\d{1,18})\\s*\\)", Pattern.CASE_INSENSITIVE);

  private Hints() {}

  /** Zero if there is no such hint. */
  static long timeLimitMillis(Source source) {
    if (!source.sql().contains(OPENING)) {
      return 0;
    }
    Matcher hint = TIME_LIMIT.matcher(comment(source));
    return hint.find() ? Long.parseLong(hint.group(1)) : 0;
  }

  private static String comment(Source source) {
    Tokenizer tokens = source.tokens();
    int depth = 0;
    int wantedDepth = -1;
    while (tokens.next() != TokenKind.END) {
      depth += tokens.isSymbol('(') ? 1 : tokens.isSymbol(')') ? -1 : 0;
      if (tokens.isWord("WITH") && wantedDepth < 0) {
        wantedDepth = depth;
      } else if (tokens.isWord("SELECT") && (wantedDepth < 0 || depth == wantedDepth)) {
        String rest = source.sql().substring(tokens.end()).stripLeading();
        return rest.startsWith(OPENING) ? rest.substring(0, rest.indexOf("*/")) : "";
      }
    }
    return "";
  }
}
