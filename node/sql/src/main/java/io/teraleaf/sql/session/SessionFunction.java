package io.teraleaf.sql.session;

/** The functions of no arguments whose values belong to the connection. */
public enum SessionFunction {
  DATABASE("The current database, or NULL"),
  USER("The name and host from which the client logged in"),
  CURRENT_USER("The account that the connection has"),
  VERSION("The version of MySQL that the server reports"),
  CONNECTION_ID("The number that `KILL` takes"),
  ROW_COUNT("The rows that the statement before changed"),
  LAST_INSERT_ID(
      "The first `AUTO_INCREMENT` value of the connection's latest statement that made one");

  private final String summary;

  SessionFunction(String summary) {
    this.summary = summary;
  }

  public String summary() {
    return summary;
  }
}
