package io.teraleaf.sql.parser;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.ast.ExpressionNode.Bits;
import io.teraleaf.sql.ast.ExpressionNode.Constant;
import io.teraleaf.sql.ast.ExpressionNode.Operation;
import io.teraleaf.sql.parser.SqlParser.LiteralContext;
import io.teraleaf.sql.parser.SqlParser.NumberLiteralContext;
import io.teraleaf.sql.parser.SqlParser.StringLiteralContext;
import io.teraleaf.sql.parser.SqlParser.TemporalLiteralContext;
import io.teraleaf.sql.text.LiteralReading;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.List;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Builds literals from the parse tree. */
final class LiteralBuilder {
  private LiteralBuilder() {}

  static ExpressionNode literal(LiteralContext context) {
    Token last = context.getStop();
    return switch (context) {
      case NumberLiteralContext _ ->
          new Constant(Literals.number(last.getText()), LiteralReading.PLAIN, last.getStartIndex());
      case StringLiteralContext string -> string(string);
      case TemporalLiteralContext _ ->
          new Constant(
              Literals.of(SqlText.unquote(last.getText())),
              LiteralReading.valueOf(Source.upperCase(context.getStart())),
              last.getStartIndex());
      default ->
          switch (Source.upperCase(last)) {
            case "TRUE" -> new Constant(Literals.of(1), LiteralReading.TRUTH, Constant.FIXED);
            case "FALSE" -> new Constant(Literals.of(0), LiteralReading.TRUTH, Constant.FIXED);
            default -> Constant.fixed(Literals.NULL);
          };
    };
  }

  /** As an operand, where a string has the connection's collation. */
  static ExpressionNode operand(LiteralContext context, SqlMode mode) {
    ExpressionNode literal = literal(context);
    return mode.literalCollation().isExact()
            && context.getStart().getType() == SqlParser.STRING
            && literal instanceof Constant text
        ? new Constant(text.written(), LiteralReading.EXACT_TEXT, text.position())
        : literal;
  }

  /** Minus an operand. Minus a number is a literal too. */
  static ExpressionNode negated(ExpressionNode operand) {
    return operand instanceof Constant constant
            && (constant.reading() == LiteralReading.PLAIN
                || constant.reading() == LiteralReading.TRUTH)
            && constant.written().type().isNumeric()
        ? new Constant(constant.written(), LiteralReading.NEGATED, constant.position())
        : new Operation("negate", List.of(operand));
  }

  private static ExpressionNode string(StringLiteralContext context) {
    List<TerminalNode> pieces = context.STRING();
    String text =
        pieces.stream()
            .map(piece -> SqlText.unquote(piece.getText()))
            .collect(Collectors.joining());
    if (context.INTRODUCER() != null) {
      byte[] bytes = pieces.isEmpty() ? Source.bytes(context.getStop()) : text.getBytes(UTF_8);
      return Constant.fixed(Literals.introduced(context.getStart().getText().substring(1), bytes));
    }
    if (pieces.isEmpty()) {
      return new Bits(Source.bytes(context.getStop()));
    }
    int position = pieces.size() == 1 ? context.getStart().getStartIndex() : Constant.FIXED;
    return new Constant(Literals.of(text), LiteralReading.PLAIN, position);
  }
}
