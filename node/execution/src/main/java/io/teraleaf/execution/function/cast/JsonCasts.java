package io.teraleaf.execution.function.cast;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.JsonParsing;
import io.teraleaf.core.convert.JsonScalars;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Rows;
import io.teraleaf.execution.function.call.Workspace;

/** Casts text to JSON, and JSON to numbers and times. */
public final class JsonCasts {
  private static final SqlType WHOLE_NUMBER = SqlType.decimal(SqlType.MAX_DECIMAL_DIGITS, 0);

  private JsonCasts() {}

  /** The documents that strings spell. One that spells none is an error, which names its place. */
  public static BytesVector parse(
      BytesVector text, SqlType from, String function, int argument, Rows rows) {
    if (from.hasBinaryText()) {
      throw ofBytes();
    }
    ByteWriter document = new ByteWriter();
    return rows.mapToStrings(
        function,
        (row, out) -> {
          boolean repeats =
              row > 0
                  && !rows.isNull(row - 1)
                  && text.starts()[row] == text.starts()[row - 1]
                  && text.ends()[row] == text.ends()[row - 1];
          if (!repeats) {
            document.truncate(0);
            try {
              JsonParsing.normalize(text.data(), text.starts()[row], text.ends()[row], document);
            } catch (JsonParsing.Malformed malformed) {
              throw invalidText(function, argument, malformed);
            }
          }
          out.append(document);
        });
  }

  public static SqlException ofBytes() {
    return new SqlException(
        ErrorCode.JSON_OF_BYTES,
        "Cannot create a JSON value from a string with CHARACTER SET 'binary'.");
  }

  public static SqlException invalidText(
      String function, int argument, JsonParsing.Malformed cause) {
    return new SqlException(
        ErrorCode.INVALID_JSON_ARGUMENT,
        "Invalid JSON text in argument %s to function %s: %s."
            .formatted(argument, function, cause.getMessage()));
  }

  static ColumnVector toScalars(BytesVector documents, SqlType to, Workspace workspace) {
    BytesVector text = JsonScalars.unquoted(documents);
    if (!to.isInteger()) {
      return Casts.apply(text, JsonScalars.TEXT, to, workspace);
    }
    // Text would lose its fraction, where a number is rounded.
    return Casts.apply(
        Casts.apply(text, JsonScalars.TEXT, WHOLE_NUMBER, workspace), WHOLE_NUMBER, to, workspace);
  }
}
