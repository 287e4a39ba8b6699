package io.teraleaf.sql.parser;

import io.teraleaf.core.error.SqlException;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.TokenStream;

/** The base of the generated parser: stops it before deep nesting can exhaust the stack. */
abstract class BoundedParser extends Parser {
  /** A level of parentheses takes two rules, and one of calls three. */
  private static final int MAX_RULE_DEPTH = 3 * Nesting.MAX_EXPRESSION_DEPTH + 50;

  private int depth;

  BoundedParser(TokenStream input) {
    super(input);
  }

  void refuse(String feature) {
    throw SqlException.notSupported(feature);
  }

  @Override
  public void enterRule(ParserRuleContext context, int state, int rule) {
    descend();
    super.enterRule(context, state, rule);
  }

  @Override
  public void exitRule() {
    depth--;
    super.exitRule();
  }

  @Override
  public void enterRecursionRule(ParserRuleContext context, int state, int rule, int precedence) {
    descend();
    super.enterRecursionRule(context, state, rule, precedence);
  }

  @Override
  public void unrollRecursionContexts(ParserRuleContext parent) {
    depth--;
    super.unrollRecursionContexts(parent);
  }

  private void descend() {
    if (++depth > MAX_RULE_DEPTH) {
      throw Nesting.expressionTooDeep();
    }
  }
}
