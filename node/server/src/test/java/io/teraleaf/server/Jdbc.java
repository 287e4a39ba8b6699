package io.teraleaf.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Statements over a driver's connection, with results as text. */
public final class Jdbc {
  private Jdbc() {}

  public static void execute(Connection connection, String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** The last statement's rows, each with its cells joined by spaces. */
  public static List<String> rows(Connection connection, String... statements) throws SQLException {
    return cells(connection, statements).stream().map(row -> String.join(" ", row)).toList();
  }

  public static List<String> column(Connection connection, String sql) throws SQLException {
    return cells(connection, sql).stream().map(List::getFirst).toList();
  }

  /** The first cell of a result that must have a row. */
  public static String value(Connection connection, String sql) throws SQLException {
    return column(connection, sql).getFirst();
  }

  /** Of the last statement, which need not give rows. NULL is null. */
  public static List<List<String>> cells(Connection connection, String... statements)
      throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      // Connector/J's executeQuery refuses statements that it does not know, such as PROFILE.
      for (String sql : statements) {
        statement.execute(sql);
      }
      for (ResultSet result = statement.getResultSet(); result != null && result.next(); ) {
        List<String> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  public static void assertFails(int code, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class,
            error -> assertThat(error.getErrorCode()).as(error.getMessage()).isEqualTo(code));
  }
}
