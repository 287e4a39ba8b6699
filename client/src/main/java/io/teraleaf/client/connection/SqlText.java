package io.teraleaf.client.connection;

import java.sql.SQLException;

/** Keeps names and values from being read as SQL, and the driver's words from users. */
public final class SqlText {
  private SqlText() {}

  public static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  /** The server's message, without the connection's number that the driver puts before it. */
  public static String messageOf(SQLException failure) {
    return String.valueOf(failure.getMessage()).replaceFirst("^\\(conn=-?\\d+\\) ", "");
  }
}
