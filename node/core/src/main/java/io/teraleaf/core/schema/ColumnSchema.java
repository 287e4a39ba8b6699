package io.teraleaf.core.schema;

import io.teraleaf.core.type.SqlType;

/** A column of a table. Its name is matched without regard to case. */
public record ColumnSchema(
    String name, SqlType type, boolean nullable, ColumnDefault defaultValue, String comment) {
  public static ColumnSchema of(String name, SqlType type) {
    return new ColumnSchema(name, type, true, new ColumnDefault.None(), "");
  }
}
