package io.teraleaf.sql.parameter;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.text.Literals;
import io.teraleaf.sql.text.SqlText;
import io.teraleaf.sql.text.TokenKind;
import io.teraleaf.sql.text.Tokenizer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A statement split into its numbers and strings, and all the rest. Statements with one skeleton
 * have the same tokens but for those literals, and so one syntax tree.
 */
public final class StatementShape {
  private static final int ROUNDED_INTEGER_DIGITS = 10;
  private static final long ROUNDED_TEXT_LENGTH = 255;

  private final String skeleton;
  private final List<String> literals = new ArrayList<>();
  private final List<TokenKind> kinds = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();

  public StatementShape(String sql) {
    StringBuilder rest = new StringBuilder(sql.length() + 16);
    Tokenizer tokens = new Tokenizer(sql);
    int copied = 0;
    while (tokens.next() != TokenKind.END) {
      if (tokens.kind().isNumber() || tokens.kind() == TokenKind.STRING) {
        // No token begins with a question mark, so no text can pass for this placeholder.
        rest.append(sql, copied, tokens.start()).append('?').append(tokens.kind().name().charAt(0));
        copied = tokens.end();
        literals.add(tokens.text());
        kinds.add(tokens.kind());
        positions.add(tokens.start());
      }
    }
    skeleton = rest.append(sql, copied, sql.length()).toString();
  }

  /** The text with a placeholder for each literal. Blanks and case stay, as they name columns. */
  public String skeleton() {
    return skeleton;
  }

  /** The place among the literals of the one that starts at a position in the text. */
  public int ordinalAt(int position) {
    return Collections.binarySearch(positions, position);
  }

  /** The literals as written, blank where one is a parameter. */
  public List<String> literalsApartFrom(List<ParameterSource> sources) {
    List<String> fixed = new ArrayList<>(literals);
    for (ParameterSource source : sources) {
      if (source instanceof ParameterSource.FromText text) {
        fixed.set(text.ordinal(), "");
      }
    }
    return fixed;
  }

  /** A literal's value, in a type that many others share, so that they can share a plan. */
  Literal read(ParameterSource.FromText source, String timeZone) {
    String token = literals.get(source.ordinal());
    Literal written =
        kinds.get(source.ordinal()).isNumber()
            ? Literals.number(token)
            : Literals.of(SqlText.unquote(token));
    Literal literal = source.reading().apply(written, timeZone);
    return new Literal(literal.value(), rounded(literal));
  }

  /** Not the widest type: a column compared with that would have to leave its 64 bits. */
  private static SqlType rounded(Literal literal) {
    SqlType type = literal.type();
    if (type.isString()) {
      return type.length() <= ROUNDED_TEXT_LENGTH
          ? SqlType.varchar(ROUNDED_TEXT_LENGTH)
          : SqlType.varchar(SqlType.MAX_VARCHAR_LENGTH);
    }
    if (type.isInteger()
        && literal.value() instanceof Value.OfLong(long value)
        && value == (int) value) {
      return SqlType.INT;
    }
    if (type.kind() == TypeKind.DECIMAL) {
      int digits = Math.min(ROUNDED_INTEGER_DIGITS + type.scale(), SqlType.MAX_LONG_DIGITS);
      return SqlType.decimal(Math.max(type.precision(), digits), type.scale());
    }
    return type;
  }
}
