package io.teraleaf.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.type.Value;
import io.teraleaf.sql.expression.Expression.Literal;
import io.teraleaf.sql.text.SqlText;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/** Spells a run of a prepared statement as a statement with literals. */
final class FilledText {
  private FilledText() {}

  /** Whatever follows the first {@code limit} characters may be missing or cut. */
  static String of(String sql, int[] positions, List<Literal> arguments, int limit) {
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (int index = 0; index < positions.length && text.length() <= limit; index++) {
      text.append(SqlText.excerpt(sql, copied, positions[index], limit + 2));
      text.append(literal(arguments.get(index), limit));
      copied = positions[index] + 1;
    }
    return text.append(SqlText.excerpt(sql, copied, sql.length(), limit + 2)).toString();
  }

  private static String literal(Literal argument, int limit) {
    if (argument.value().isNull()) {
      return "NULL";
    }
    if (argument.value() instanceof Value.OfBytes(byte[] bytes)) {
      // A character has at most four bytes.
      int length = Math.min(bytes.length, 4 * limit);
      String text = new String(bytes, 0, length, UTF_8);
      return length == bytes.length && !Arrays.equals(text.getBytes(UTF_8), bytes)
          ? "x'" + HexFormat.of().formatHex(bytes) + "'"
          : SqlText.quoteString(text);
    }
    String text = ValueText.of(argument.type(), argument.value());
    return argument.type().isNumeric() ? text : SqlText.quoteString(text);
  }
}
