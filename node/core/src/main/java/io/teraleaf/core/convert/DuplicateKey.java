package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.util.List;

/** Error 1062. */
public final class DuplicateKey {
  private static final int MAX_SHOWN_CHARACTERS = 192;

  private DuplicateKey() {}

  /** {@code keys} has the index's columns, in its order. */
  public static SqlException error(TableSchema table, IndexSchema index, Batch keys, int row) {
    ByteWriter text = new ByteWriter();
    List<SqlType> types = table.typesOf(index.columns());
    for (int column = 0; column < types.size(); column++) {
      if (column > 0) {
        text.writeByte('-');
      }
      ValueText.append(text, types.get(column), keys.column(column), row);
    }
    return new SqlException(
        ErrorCode.DUPLICATE_KEY,
        "Duplicate entry '%s' for key '%s'"
            .formatted(
                Utf8.excerpt(text.array(), 0, text.size(), MAX_SHOWN_CHARACTERS), index.name()));
  }
}
