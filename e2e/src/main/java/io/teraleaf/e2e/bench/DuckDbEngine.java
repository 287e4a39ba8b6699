package io.teraleaf.e2e.bench;

import io.teraleaf.e2e.jdbc.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Properties;

/** DuckDB inside this process, on a database file. */
public record DuckDbEngine(Path folder, Connection connection) implements Engine {
  static final String NAME = "DuckDB";

  public static DuckDbEngine open(Path folder, int threads) throws IOException, SQLException {
    Files.createDirectories(folder);
    Properties settings = new Properties();
    settings.setProperty("threads", Integer.toString(threads));
    settings.setProperty("autoinstall_known_extensions", "false");
    return new DuckDbEngine(
        folder, DriverManager.getConnection("jdbc:duckdb:" + folder.resolve("bench.db"), settings));
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public void load(Table table, Path csv) throws SQLException {
    String columns = table.columns.replace("DATETIME(6)", "TIMESTAMP");
    String copy = "COPY %s FROM %s (FORMAT csv, HEADER false, AUTO_DETECT false)";
    Sql.execute(connection, "CREATE OR REPLACE TABLE " + table.sqlName + " (" + columns + ")");
    if (table.sortKey == null) {
      // DuckDB loads fastest when it need not keep the file's order, which Teraleaf does not keep.
      Sql.execute(
          connection,
          "SET preserve_insertion_order = false",
          copy.formatted(table.sqlName, Sql.quote(csv)),
          "RESET preserve_insertion_order");
    } else {
      Sql.execute(
          connection,
          "CREATE OR REPLACE TABLE unsorted (" + columns + ")",
          copy.formatted("unsorted", Sql.quote(csv)),
          "INSERT INTO " + table.sqlName + " SELECT * FROM unsorted ORDER BY " + table.sortKey,
          "DROP TABLE unsorted");
    }
    Sql.execute(connection, "CHECKPOINT");
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
