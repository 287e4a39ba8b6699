package io.teraleaf.e2e.bench.tpch;

import com.mysql.cj.jdbc.JdbcStatement;
import io.teraleaf.e2e.jdbc.Sql;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The rows of one scale as files, and their way into each engine. */
record TpchData(Path folder, double scale) {
  /** The last table of a load. An engine that has it needs no other load. */
  private static final String MARKER = "loaded";

  void ensureInTeraleaf(Connection connection) throws IOException, SQLException {
    if (isLoaded(connection)) {
      return;
    }
    for (Schema table : Schema.values()) {
      Sql.execute(connection, "DROP TABLE IF EXISTS " + table.sqlName(), table.forTeraleaf());
      try (InputStream rows = Files.newInputStream(file(table));
          Statement statement = connection.createStatement()) {
        statement.unwrap(JdbcStatement.class).setLocalInfileInputStream(rows);
        statement.execute(
            "LOAD DATA LOCAL INFILE 'stream' INTO TABLE %s FIELDS TERMINATED BY '|'"
                .formatted(table.sqlName()));
      }
      Sql.execute(connection, "OPTIMIZE TABLE " + table.sqlName() + " FULL");
    }
    mark(connection);
  }

  void ensureInDuckDb(Connection connection) throws IOException, SQLException {
    if (isLoaded(connection)) {
      return;
    }
    for (Schema table : Schema.values()) {
      Sql.execute(
          connection,
          "DROP TABLE IF EXISTS " + table.sqlName(),
          table.forDuckDb(),
          "COPY %s FROM %s (FORMAT csv, DELIMITER '|', HEADER false, AUTO_DETECT false)"
              .formatted(table.sqlName(), Sql.quote(file(table))));
    }
    mark(connection);
    Sql.execute(connection, "ANALYZE", "CHECKPOINT");
  }

  private static boolean isLoaded(Connection connection) throws SQLException {
    return Sql.rows(connection, "SHOW TABLES").contains(List.of(MARKER));
  }

  private static void mark(Connection connection) throws SQLException {
    Sql.execute(connection, "CREATE TABLE " + MARKER + " (unused INT)");
  }

  /** Generates the file unless it is there. */
  private Path file(Schema table) throws IOException {
    Path file = folder.resolve(table.sqlName() + ".tbl");
    if (!Files.exists(file)) {
      System.err.println("Generating " + table.sqlName());
      Path partial = Files.createDirectories(folder).resolve(table.sqlName() + ".partial");
      try (Writer out = Files.newBufferedWriter(partial)) {
        for (TpchEntity row : TpchTable.getTable(table.sqlName()).createGenerator(scale, 1, 1)) {
          String line = row.toLine();
          // The generator ends a line with a separator.
          out.write(line, 0, line.length() - 1);
          out.write('\n');
        }
      }
      Files.move(partial, file);
    }
    return file;
  }
}
