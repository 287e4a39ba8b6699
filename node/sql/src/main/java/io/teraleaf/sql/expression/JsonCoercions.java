package io.teraleaf.sql.expression;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.sql.expression.Expression.Call;
import io.teraleaf.sql.expression.Expression.Literal;
import java.util.List;

/** Turns operands into JSON, and JSON into bytes that compare as it does. */
public final class JsonCoercions {
  /**
   * The function, of a document and a NULL of some type, behind {@code CAST(... AS type ARRAY)}.
   */
  public static final String ELEMENTS = "$json_elements";

  /** The function that makes a JSON scalar of any value, and a string of any text. */
  public static final String VALUE = "$json_value";

  public static final String BOOLEAN = "$json_boolean";
  public static final String KEY = "$json_key";

  /** JSON_VALUE, once its type is known. */
  public static final String TYPED = "$json_typed";

  /** The type in which JSON is compared. It holds no text, but what {@link #KEY} gives. */
  public static final SqlType KEY_TYPE = SqlType.JSON.withCollation(Collation.BINARY);

  private JsonCoercions() {}

  /** The operand as a part of a document. Text is a string, whatever it spells. */
  public static Expression value(Expression operand) {
    SqlType type = operand.type();
    if (type.isJson()) {
      return operand;
    }
    // A BOOLEAN column is a TINYINT, which may hold any number.
    boolean isTruth =
        type.equals(SqlType.BOOLEAN)
            && (operand instanceof Expression.Logical
                || operand instanceof Literal
                || operand instanceof Call);
    return new Call(isTruth ? BOOLEAN : VALUE, List.of(operand), SqlType.JSON, true);
  }

  /** Whether it takes text out of a document, which yields to a column's collation as in MySQL. */
  static boolean givesText(Call call) {
    return call.function().equals("json_unquote") || call.function().equals(TYPED);
  }

  static Expression key(Expression operand) {
    return operand.type().equals(KEY_TYPE)
        ? operand
        : new Call(KEY, List.of(value(operand)), KEY_TYPE, true);
  }
}
