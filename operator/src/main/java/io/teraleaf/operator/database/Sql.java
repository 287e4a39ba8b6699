package io.teraleaf.operator.database;

/** Makes names and text safe to put in a statement. */
public final class Sql {
  private Sql() {}

  public static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
