package io.teraleaf.core.schema;

import io.teraleaf.core.type.SqlType;
import org.jspecify.annotations.Nullable;

/**
 * A column of a result.
 *
 * @param origin the stored column that it repeats unchanged, if any
 */
public record ResultColumn(String name, SqlType type, boolean nullable, @Nullable Origin origin) {
  public record Origin(String database, String table, String tableAlias, String column) {}

  public static ResultColumn of(String name, SqlType type) {
    return new ResultColumn(name, type, true, null);
  }
}
