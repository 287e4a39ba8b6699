package io.teraleaf.mysql.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.convert.Transcoding;
import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.CharacterSet;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.mysql.handler.Argument;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Converts text for a client whose character set is not UTF-8. Any other gets it as it is. */
final class ClientText {
  private ClientText() {}

  static byte[] encode(CharacterSet set, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return set.needsTranscoding() ? Transcoding.encode(set, bytes) : bytes;
  }

  static Batch encode(CharacterSet set, List<ResultColumn> columns, Batch rows) {
    if (!set.needsTranscoding()) {
      return rows;
    }
    List<ColumnVector> encoded = new ArrayList<>(rows.columns());
    for (int column = 0; column < columns.size(); column++) {
      if (encoded.get(column) instanceof BytesVector text
          && !columns.get(column).type().hasBinaryText()) {
        encoded.set(column, Transcoding.encode(set, text));
      }
    }
    return new Batch(encoded, rows.size());
  }

  /** An argument of a prepared statement, if it is text of the set. */
  static Optional<Argument> decode(CharacterSet set, byte[] bytes) {
    byte[] text =
        set.needsTranscoding()
            ? Transcoding.decode(set, bytes)
            : Utf8.isValid(bytes, 0, bytes.length) ? bytes : null;
    // Arguments compare with each other as literals do.
    Collation collation =
        set.needsTranscoding() ? set.defaultCollation().withoutTable() : Collation.DEFAULT;
    return text == null
        ? Optional.empty()
        : Optional.of(string(text, Utf8.characters(text, 0, text.length), collation));
  }

  static Argument string(byte[] bytes, int length, Collation collation) {
    return new Argument(
        length <= SqlType.MAX_VARCHAR_LENGTH
            ? SqlType.string(TypeKind.VARCHAR, length, collation)
            : SqlType.string(TypeKind.TEXT, SqlType.LONG_TEXT_BYTES, collation),
        Value.of(bytes));
  }
}
