package io.teraleaf.server.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.teraleaf.server.TestCluster;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A connection, with results as text. */
final class User implements AutoCloseable {
  private final Connection connection;

  User(TestCluster cluster) throws SQLException {
    connection = cluster.connect();
  }

  /** The last statement's rows, each by column name. */
  List<Map<String, String>> run(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
      List<Map<String, String>> rows = new ArrayList<>();
      for (ResultSet result = statement.getResultSet(); result != null && result.next(); ) {
        Map<String, String> row = new LinkedHashMap<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          byte[] bytes = result.getBytes(column);
          row.put(
              result.getMetaData().getColumnLabel(column),
              bytes == null ? "NULL" : new String(bytes, ISO_8859_1));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  Map<String, String> row(String sql) throws SQLException {
    return run(sql).getFirst();
  }

  List<String> column(String sql) throws SQLException {
    return run(sql).stream().map(row -> row.values().iterator().next()).toList();
  }

  String value(String sql) throws SQLException {
    return column(sql).getFirst();
  }

  /** The definition and then the sorted rows of each table. */
  List<String> dump(String database) throws SQLException {
    List<String> lines = new ArrayList<>();
    for (String table : column("SHOW TABLES FROM " + database)) {
      String name =
          database + ".`" + new String(table.getBytes(ISO_8859_1), UTF_8).replace("`", "``") + "`";
      // A restored table starts where the counter had got to.
      lines.add(row("SHOW CREATE TABLE " + name).toString().replaceAll(" AUTO_INCREMENT=\\d+", ""));
      run("SELECT * FROM " + name).stream().map(Object::toString).sorted().forEach(lines::add);
    }
    return lines;
  }

  void assertHolds(String database, List<String> expected) throws SQLException {
    List<String> found = dump(database);
    for (int line = 0; line < Math.min(found.size(), expected.size()); line++) {
      assertThat(found.get(line)).isEqualTo(expected.get(line));
    }
    assertThat(found.size()).isEqualTo(expected.size());
  }

  /** Adds the rows {@code (id, 'row id')}. */
  void insertRows(String table, int from, int count) throws SQLException {
    run(
        IntStream.range(from, from + count)
            .mapToObj(id -> "(%d, 'row %d')".formatted(id, id))
            .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", "")));
  }

  /** Gives the message. */
  String assertFails(int code, String sql) {
    SQLException error = catchThrowableOfType(SQLException.class, () -> run(sql));
    assertThat((Throwable) error).as(sql).isNotNull();
    assertThat(error.getErrorCode()).as(error.getMessage()).isEqualTo(code);
    return error.getMessage();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
