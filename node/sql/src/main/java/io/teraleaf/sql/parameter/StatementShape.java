package io.teraleaf.sql.parameter;

import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.session.SessionView;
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

  private final String skeleton;
  private final List<String> literals = new ArrayList<>();
  private final List<TokenKind> kinds = new ArrayList<>();
  private final List<Integer> positions = new ArrayList<>();

  public StatementShape(String sql, SqlMode mode) {
    StringBuilder rest = new StringBuilder(sql.length() + 16);
    Tokenizer tokens = new Tokenizer(sql, mode);
    int copied = 0;
    while (tokens.next() != TokenKind.END) {
      if (tokens.kind().isNumber() || tokens.kind() == TokenKind.STRING) {
        // Only prepared statements hold question marks, so no text can pass for this placeholder.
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
  Literal read(ParameterSource.FromText source, SessionView session) {
    String token = literals.get(source.ordinal());
    Literal written =
        kinds.get(source.ordinal()).isNumber()
            ? Literals.number(token)
            : Literals.of(SqlText.unquote(token));
    return ParameterTypes.shared(source.reading().apply(written, session), source.use());
  }
}
