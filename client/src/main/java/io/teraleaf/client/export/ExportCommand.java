package io.teraleaf.client.export;

import static java.util.Objects.requireNonNull;

import io.teraleaf.client.connection.ConnectionOptions;
import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.SqlText;
import io.teraleaf.client.connection.TableName;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code teraleaf export}. */
@Command(
    name = "export",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Writes a table or a query's result as CSV that imports back the same.")
public final class ExportCommand implements Runnable {
  private static final int FETCHED_ROWS = 16;

  @Parameters(arity = "0..1", paramLabel = "[DATABASE.]TABLE", description = "A table or a view.")
  @Nullable String table;

  @Option(
      names = {"-e", "--query"},
      paramLabel = "SQL",
      description = "A query, in place of a table.")
  @Nullable String query;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "The file, gzipped if it ends in .gz. Default: standard output.")
  @Nullable Path output;

  @Mixin ConnectionOptions server;

  public ExportCommand(Map<String, String> environment) {
    server = new ConnectionOptions(environment);
  }

  @Override
  public void run() {
    TableName name = tableName();
    try (Connection connection = server.connect();
        OutputFile file = new OutputFile(output)) {
      export(connection, name == null ? requireNonNull(query) : selectAll(connection, name), file);
    } catch (SQLException failure) {
      throw new Refusal(SqlText.messageOf(failure), failure);
    } catch (IOException failure) {
      throw Refusal.of("write", output == null ? "standard output" : output, failure);
    }
  }

  private static void export(Connection connection, String sql, OutputFile file)
      throws SQLException, IOException {
    Statement statement = connection.createStatement();
    statement.setEscapeProcessing(false);
    statement.execute("SET time_zone = '+00:00'");
    statement.execute("SET SESSION TRANSACTION READ ONLY");
    statement.setFetchSize(FETCHED_ROWS);
    if (!statement.execute(sql)) {
      throw new Refusal("--query takes a statement that gives rows");
    }
    CsvExport.write(statement.getResultSet(), file.text());
    file.finish();
  }

  /** Null if a query is given. */
  private @Nullable TableName tableName() {
    if (query != null && table == null) {
      return null;
    }
    if (query != null || table == null) {
      throw new Refusal("Name a table or give --query, one of the two");
    }
    TableName name = TableName.parse(table, server.database());
    if (name.database() == null) {
      throw new Refusal("Name the table's database, as in DATABASE.TABLE or with --database");
    }
    return name;
  }

  /** Names the columns, since a star leaves out the invisible ones. */
  private static String selectAll(Connection connection, TableName name) throws SQLException {
    String source =
        SqlText.name(requireNonNull(name.database())) + "." + SqlText.name(name.table());
    StringJoiner select = new StringJoiner(", ", "SELECT ", " FROM " + source);
    try (Statement statement = connection.createStatement();
        ResultSet columns = statement.executeQuery("SHOW COLUMNS FROM " + source)) {
      while (columns.next()) {
        select.add(SqlText.name(columns.getString(1)));
      }
    }
    return select.toString();
  }
}
