package io.teraleaf.e2e.tools;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** What a server answers to statements, as lines of text that two servers can be compared by. */
final class Answers {
  private Answers() {}

  /** The headings, the classes in which a program gets the values, and the rows. */
  static List<String> of(Database database, List<String> statements) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Connection connection = database.connect("mysql");
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        if (statement.execute(sql)) {
          try (ResultSet result = statement.getResultSet()) {
            add(result, lines);
          }
        }
      }
    }
    return lines;
  }

  private static void add(ResultSet result, List<String> lines) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      lines.add(columns.getColumnLabel(column) + " is " + columns.getColumnClassName(column));
    }
    while (result.next()) {
      StringJoiner row = new StringJoiner(" | ");
      for (int column = 1; column <= columns.getColumnCount(); column++) {
        row.add(result.getString(column));
      }
      lines.add(row.toString());
    }
  }
}
