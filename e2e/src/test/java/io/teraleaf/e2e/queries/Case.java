package io.teraleaf.e2e.queries;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * A statement with one right outcome.
 *
 * @param ordered whether its ORDER BY fixes the order of all rows
 * @param mayFail whether an error can be the right outcome
 * @param changed the table that it changes, or null
 */
record Case(String sql, String mySql, boolean ordered, boolean mayFail, String changed) {
  private static final Pattern TWO_SPELLINGS = Pattern.compile("«([^«¦]*)¦([^«»]*)»");
  private static final MathContext DOUBLE_DIGITS = new MathContext(13);

  static Case query(String sql, boolean ordered) {
    return of(sql, ordered, false, null);
  }

  static Case expression(String query) {
    return of(query, false, true, null);
  }

  static Case change(String sql, String table) {
    return of(sql, false, false, table);
  }

  /** Stands, in a statement's text, for something that MySQL must be told in another way. */
  static String twoSpellings(String forTeraleaf, String forMySql) {
    return "«" + forTeraleaf + "¦" + forMySql + "»";
  }

  private static Case of(String text, boolean ordered, boolean mayFail, String changed) {
    return new Case(spelled(text, "$1"), spelled(text, "$2"), ordered, mayFail, changed);
  }

  private static String spelled(String text, String group) {
    String innermostDone = TWO_SPELLINGS.matcher(text).replaceAll(group);
    return innermostDone.equals(text) ? text : spelled(innermostDone, group);
  }

  Case forMySql() {
    return new Case(mySql, mySql, ordered, mayFail, changed);
  }

  /** The names of the columns and then the rows, or an error's code. */
  record Outcome(List<String> lines, int errorCode, String message) {
    boolean agreesWith(Outcome other) {
      return errorCode == other.errorCode && lines.equals(other.lines);
    }
  }

  Outcome run(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      if (changed != null) {
        return new Outcome(changeAndUndo(statement), 0, "");
      }
      statement.execute(sql);
      return new Outcome(lines(statement.getResultSet()), 0, "");
    } catch (SQLException e) {
      if (connection.isClosed()) {
        throw new SQLException("The connection was lost in " + sql, e);
      }
      return new Outcome(List.of(), e.getErrorCode(), e.getMessage());
    }
  }

  /** In strict mode a warning would be an error, if the order of evaluation reached it. */
  private List<String> changeAndUndo(Statement statement) throws SQLException {
    statement.execute("SET @mode = @@sql_mode, sql_mode = ''");
    statement.execute("BEGIN");
    try {
      int count = statement.executeUpdate(sql);
      List<String> lines = lines(statement.executeQuery("SELECT id, i2 FROM " + changed));
      lines.set(0, count + " rows matched");
      return lines;
    } finally {
      statement.execute("ROLLBACK");
      statement.execute("SET sql_mode = @mode");
    }
  }

  private List<String> lines(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    List<String> names = new ArrayList<>();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      names.add(columns.getColumnLabel(column));
    }
    List<Optional<Sort>> sorts = names.stream().map(Sort::ofColumn).toList();
    List<String> lines = new ArrayList<>();
    while (result.next()) {
      StringJoiner row = new StringJoiner(" | ");
      for (int column = 1; column <= names.size(); column++) {
        row.add(
            spell(result.getBytes(column), sorts.get(column - 1), columns.getColumnType(column)));
      }
      lines.add(row.toString());
    }
    if (!ordered) {
      Collections.sort(lines);
    }
    lines.addFirst(String.join(" | ", names));
    return lines;
  }

  private static String spell(byte[] value, Optional<Sort> sort, int type) {
    if (value == null) {
      return "<null>";
    }
    String text = new String(value, UTF_8);
    try {
      if (sort.isPresent()) {
        return sort.get().canonical(text);
      }
      return switch (type) {
        case Types.DECIMAL -> Sort.DECIMAL.canonical(text);
        // Libraries differ in the last bit of a logarithm or a sine.
        case Types.DOUBLE ->
            new BigDecimal(text).round(DOUBLE_DIGITS).stripTrailingZeros().toPlainString();
        default -> text.contains("\uFFFD") ? HexFormat.of().formatHex(value) : text;
      };
    } catch (NumberFormatException e) {
      return "<no number: " + text + ">";
    }
  }
}
