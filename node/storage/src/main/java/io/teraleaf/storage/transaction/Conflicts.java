package io.teraleaf.storage.transaction;

import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The errors of writes that run into other rows or other transactions. */
public final class Conflicts {
  private static final int MAX_QUOTED_CHARACTERS = 192;

  private Conflicts() {}

  /** Error 1062 for one row of {@code keys}, which has the index's columns. */
  public static SqlException duplicate(TableSchema table, IndexSchema index, Batch keys, int row) {
    List<SqlType> types = table.typesOf(index.columns());
    String entry =
        IntStream.range(0, types.size())
            .mapToObj(part -> ValueText.of(types.get(part), keys.column(part).get(row)))
            .collect(Collectors.joining("-"));
    int quoted = Math.min(MAX_QUOTED_CHARACTERS, entry.codePointCount(0, entry.length()));
    return new SqlException(
        ErrorCode.DUPLICATE_KEY,
        "Duplicate entry '%s' for key '%s'"
            .formatted(entry.substring(0, entry.offsetByCodePoints(0, quoted)), index.name()));
  }

  static SqlException changed(TableSchema table) {
    return new SqlException(
        ErrorCode.WRITE_CONFLICT,
        "A row of table '"
            + table.database()
            + "."
            + table.name()
            + "' has changed since it was read");
  }

  static SqlException locked() {
    return new SqlException(
        ErrorCode.LOCK_NOWAIT,
        "Statement aborted because lock(s) could not be acquired immediately and NOWAIT is set.");
  }
}
