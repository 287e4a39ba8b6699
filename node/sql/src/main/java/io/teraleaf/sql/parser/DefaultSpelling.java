package io.teraleaf.sql.parser;

import io.teraleaf.core.type.SqlMode;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/**
 * Spells tokens for text that is stored, so that the default {@code sql_mode} reads it as it was
 * meant.
 */
final class DefaultSpelling {
  private DefaultSpelling() {}

  /** A quoted name is in backticks already. */
  static String of(TerminalNode terminal, SqlMode mode) {
    Token token = terminal.getSymbol();
    if (token.getType() == SqlParser.CONCATENATION) {
      return ",";
    }
    boolean isFloat =
        mode.has(SqlMode.Flag.REAL_AS_FLOAT)
            && terminal.getParent() instanceof SqlParser.TypeWordContext
            && token.getText().equalsIgnoreCase("REAL");
    return " CONCAT(".repeat(concatenations(terminal, ParserRuleContext::getStart))
        + (isFloat ? "FLOAT" : token.getText())
        + ")".repeat(concatenations(terminal, ParserRuleContext::getStop))
        + escapeClause(terminal, mode);
  }

  /** What follows a token that ends a LIKE, if that has no escape character in this mode. */
  static String escapeClause(TerminalNode terminal, SqlMode mode) {
    for (ParseTree part = terminal.getParent();
        !mode.hasBackslashEscapes()
            && part instanceof ParserRuleContext rule
            && terminal.getSymbol().equals(rule.getStop());
        part = part.getParent()) {
      if (rule instanceof SqlParser.TestContext test
          && test.kind != null
          && Source.upperCase(test.kind).equals("LIKE")
          && test.operand().size() == 1) {
        return " ESCAPE ''";
      }
    }
    return "";
  }

  /** How many uses of {@code ||} have this token at one of their ends. */
  private static int concatenations(TerminalNode terminal, Function<ParserRuleContext, Token> end) {
    int count = 0;
    for (ParseTree part = terminal.getParent();
        part instanceof ParserRuleContext rule && terminal.getSymbol().equals(end.apply(rule));
        part = part.getParent()) {
      if (rule instanceof SqlParser.BinaryContext binary
          && binary.operator.getType() == SqlParser.CONCATENATION) {
        count++;
      }
    }
    return count;
  }
}
