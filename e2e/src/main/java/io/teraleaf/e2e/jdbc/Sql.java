package io.teraleaf.e2e.jdbc;

import com.mysql.cj.jdbc.JdbcStatement;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Runs statements and gives their results as text. */
public final class Sql {
  /** Stands for SQL's NULL in a result. */
  public static final String NULL = "NULL";

  private Sql() {}

  public static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  public static List<List<String>> rows(Connection connection, String query) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      int columns = result.getMetaData().getColumnCount();
      List<List<String>> rows = new ArrayList<>();
      while (result.next()) {
        List<String> row = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
          row.add(Objects.requireNonNullElse(result.getString(column), NULL));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  /** The first column of the first row. */
  public static String value(Connection connection, String query) throws SQLException {
    return rows(connection, query).getFirst().getFirst();
  }

  /** Runs the query under PROFILE and gives the report, a line for each of its rows. */
  public static String profile(Connection connection, String query) throws SQLException {
    execute(connection, "PROFILE " + query);
    return rows(connection, "SHOW PROFILE").stream()
        .map(row -> String.join("  ", row))
        .collect(Collectors.joining("\n"));
  }

  /** Streams comma-separated lines into a table over Connector/J, and gives the rows loaded. */
  public static long loadCsv(Connection connection, String table, InputStream csv)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(csv);
      return statement.executeLargeUpdate(
          "LOAD DATA LOCAL INFILE 'stream' INTO TABLE " + table + " FIELDS TERMINATED BY ','");
    }
  }

  /** A standard SQL string literal, in which a backslash is an ordinary character. */
  public static String quote(Object text) {
    return "'" + text.toString().replace("'", "''") + "'";
  }
}
