package io.teraleaf.sql.parser;

import io.teraleaf.sql.ast.ExpressionNode;
import io.teraleaf.sql.text.LiteralReading;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import java.util.Map;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** ODBC's braces, which mean what they enclose unless they make a string a date or a time. */
final class OdbcEscapes {
  private static final Map<String, LiteralReading> READINGS =
      Map.of("d", LiteralReading.DATE, "t", LiteralReading.TIME, "ts", LiteralReading.TIMESTAMP);

  private OdbcEscapes() {}

  static Optional<LiteralReading> reading(SqlParser.EscapeContext escape) {
    Token first = escape.expression().getStart();
    return first.getType() == SqlParser.STRING && first.equals(escape.expression().getStop())
        ? Optional.ofNullable(READINGS.get(Source.name(escape.kind)))
        : Optional.empty();
  }

  static Optional<ExpressionNode> temporal(SqlParser.EscapeContext escape) {
    Token text = escape.expression().getStart();
    return reading(escape)
        .map(reading ->
            new ExpressionNode.Constant(
                Literals.of(SqlText.unquote(text.getText())), reading, text.getStartIndex()));
  }
}
