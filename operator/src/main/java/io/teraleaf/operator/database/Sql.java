package io.teraleaf.operator.database;

/** Makes names and text safe to put in a statement. */
public final class Sql {
  public static final String GLOBAL_LEVEL = "*.*";

  private Sql() {}

  /** The account of that name for any host. */
  public static String account(String user) {
    return literal(user) + "@'%'";
  }

  /** The level of a grant on just this database. */
  public static String databaseLevel(String database) {
    return patternLevel(database.replaceAll("[\\\\%_]", "\\\\$0"));
  }

  static String patternLevel(String databases) {
    return identifier(databases) + ".*";
  }

  public static String tableLevel(String database, String table) {
    return identifier(database) + "." + identifier(table);
  }

  public static String identifier(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
  }
}
