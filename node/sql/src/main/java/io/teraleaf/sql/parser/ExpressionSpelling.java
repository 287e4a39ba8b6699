package io.teraleaf.sql.parser;

import io.teraleaf.sql.text.SqlText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.ParseTree;
import org.antlr.v4.runtime.tree.TerminalNode;

/**
 * Spells an expression as MySQL shows it in a table's definition: each operator in parentheses,
 * words in lower case, and columns in backticks without their table. The result means the same, and
 * is spelled the same again.
 */
final class ExpressionSpelling {
  private static final Map<String, String> SYNONYMS =
      Map.of("&&", "and", "||", "or", "!=", "<>", "rlike", "regexp", "div", "DIV", "null", "NULL");
  private static final Map<String, String> CLOCKS =
      Map.of(
          "current_timestamp", "now",
          "localtime", "now",
          "localtimestamp", "now",
          "current_date", "curdate",
          "current_time", "curtime");

  private static final Set<String> TAKING_A_WORD_FIRST =
      Set.of("extract", "timestampadd", "timestampdiff", "get_format");

  private ExpressionSpelling() {}

  static String of(ParseTree part) {
    return switch (part) {
      case TerminalNode terminal -> token(terminal.getSymbol());
      case SqlParser.ExpressionContext word when isWord(word) -> token(word.getStart());
      case SqlParser.EscapeContext escape ->
          OdbcEscapes.reading(escape)
              .map(reading ->
                  reading.name().toLowerCase(Locale.ROOT)
                      + " "
                      + token(escape.expression().getStart()))
              .orElseGet(() -> of(escape.expression()));
      case SqlParser.ColumnContext column -> column(column);
      case SqlParser.ParenthesizedContext group when group.getChildCount() == 3 ->
          of(group.expression());
      case SqlParser.StringLiteralContext text
          when text.INTRODUCER() == null && text.BITS() == null ->
          "_utf8mb4" + children(text);
      case SqlParser.PredicateContext test when test.test() == null -> of(test.operand());
      case SqlParser.AndContext _, SqlParser.OrContext _ -> chain(part);
      case SqlParser.NotContext not -> "(not(" + of(not.expression()) + "))";
      case SqlParser.UnaryContext unary when unary.operator.getText().length() == 1 ->
          unary.operator.getText() + "(" + of(unary.operand()) + ")";
      case SqlParser.BareCallContext call -> bareCall(call);
      case SqlParser.PredicateContext _,
          SqlParser.IsContext _,
          SqlParser.ComparisonContext _,
          SqlParser.XorContext _,
          SqlParser.BinaryContext _,
          SqlParser.UnaryContext _,
          SqlParser.ChoiceContext _,
          SqlParser.CollateContext _ ->
          "(" + children(part) + ")";
      default -> children(part);
    };
  }

  /** Such as the unit of EXTRACT, which the grammar takes for a column. */
  private static boolean isWord(SqlParser.ExpressionContext argument) {
    return argument.getParent() instanceof SqlParser.NamedCallContext call
        && TAKING_A_WORD_FIRST.contains(Source.name(call.functionName()).toLowerCase(Locale.ROOT))
        && argument.equals(call.expression(0))
        && argument.getStart().equals(argument.getStop());
  }

  private static String token(Token token) {
    String text = token.getText();
    return switch (token.getType()) {
      case SqlParser.STRING -> string(text);
      case SqlParser.QUOTED_IDENTIFIER, SqlParser.BITS -> text;
      default -> {
        String word = text.toLowerCase(Locale.ROOT);
        yield SYNONYMS.getOrDefault(word, word);
      }
    };
  }

  /** Other text stays as it is, as it may stand for bytes that are not UTF-8. */
  private static String string(String quoted) {
    return quoted.startsWith("'") ? quoted : SqlText.quoteString(SqlText.unquote(quoted));
  }

  private static String column(SqlParser.ColumnContext column) {
    String name = SqlText.quoteName(Source.column(column.columnName()).name());
    if (column.arrow == null) {
      return name;
    }
    String value = "json_extract(" + name + ",_utf8mb4" + string(column.path.getText()) + ")";
    return column.arrow.getText().equals("->") ? value : "json_unquote(" + value + ")";
  }

  private static String bareCall(SqlParser.BareCallContext call) {
    String name = token(call.getStart());
    return CLOCKS.getOrDefault(name, name)
        + (call.expression() == null ? "()" : "(" + of(call.expression()) + ")");
  }

  /** A run of ANDs or of ORs, which may be far deeper than the stack. */
  private static String chain(ParseTree last) {
    Deque<String> terms = new ArrayDeque<>();
    ParseTree rest = last;
    for (; rest.getClass().equals(last.getClass()); rest = rest.getChild(0)) {
      terms.addFirst(of(rest.getChild(2)));
    }
    terms.addFirst(of(rest));
    return "(" + String.join(" " + of(last.getChild(1)) + " ", terms) + ")";
  }

  private static String children(ParseTree part) {
    boolean isCall =
        part instanceof SqlParser.CallContext
            || part instanceof SqlParser.CastContext
            || part instanceof SqlParser.DataTypeContext;
    StringBuilder text = new StringBuilder();
    for (int index = 0; index < part.getChildCount(); index++) {
      String next = of(part.getChild(index));
      boolean joins =
          index == 0
              || "(,".indexOf(text.charAt(text.length() - 1)) >= 0
              || next.startsWith(",")
              || next.equals(")")
              || (isCall && next.equals("("))
              || (part instanceof SqlParser.StringLiteralContext
                  && text.charAt(text.length() - 1) != '\''
                  && next.startsWith("'"));
      text.append(joins ? "" : " ").append(next);
    }
    return text.toString();
  }
}
