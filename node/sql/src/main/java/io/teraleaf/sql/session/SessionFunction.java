package io.teraleaf.sql.session;

/** The functions of no arguments whose values belong to the connection. */
public enum SessionFunction {
  DATABASE,
  USER,
  CURRENT_USER,
  VERSION,
  CONNECTION_ID,
  ROW_COUNT,
  LAST_INSERT_ID
}
