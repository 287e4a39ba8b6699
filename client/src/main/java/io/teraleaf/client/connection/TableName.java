package io.teraleaf.client.connection;

import org.jspecify.annotations.Nullable;

/** A table as the command line names it: {@code table} or {@code database.table}. */
public record TableName(@Nullable String database, String table) {
  /** With {@code --database}, all of the text is the table's name unless it repeats that one. */
  public static TableName parse(String text, @Nullable String database) {
    int dot = text.indexOf('.');
    if (dot < 0 || (database != null && !text.startsWith(database + "."))) {
      return new TableName(database, text);
    }
    int end = database != null ? database.length() : dot;
    return new TableName(text.substring(0, end), text.substring(end + 1));
  }
}
