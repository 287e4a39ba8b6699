package io.teraleaf.client.load;

import io.teraleaf.client.connection.ConnectionOptions;
import io.teraleaf.client.connection.Refusal;
import io.teraleaf.client.connection.SqlText;
import io.teraleaf.client.plan.Column;
import io.teraleaf.client.plan.TablePlan;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The database of an import. The rows are one transaction, but DDL is part of none, so whatever is
 * created here is dropped again unless that transaction commits: also when the process is told to
 * stop.
 */
final class Destination implements AutoCloseable {
  private static final int OUTCOME_UNKNOWN = 1180;
  private static final Map<String, String> DRIVER_OPTIONS = Map.of("allowLocalInfile", "true");

  private final ConnectionOptions server;
  private final String database;
  private final PrintWriter errors;
  private final Connection connection;
  private final Thread onStop = new Thread(this::undo);
  private final List<String> createdTables = new ArrayList<>();
  private boolean createdDatabase;
  private boolean ended;

  Destination(ConnectionOptions server, String database, PrintWriter errors) {
    this.server = server;
    this.database = database;
    this.errors = errors;
    connection = server.connect(null, DRIVER_OPTIONS);
    Runtime.getRuntime().addShutdownHook(onStop);
  }

  Connection connection() {
    return connection;
  }

  /** Empty if there is no such table. */
  List<Column> columnsOf(String table) throws SQLException {
    List<Column> columns = new ArrayList<>();
    try (PreparedStatement query =
        connection.prepareStatement(
            "SELECT COLUMN_NAME, COLUMN_TYPE, IS_NULLABLE, EXTRA, TABLE_SCHEMA, TABLE_NAME"
                + " FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?"
                + " ORDER BY ORDINAL_POSITION")) {
      query.setString(1, database);
      query.setString(2, table);
      try (ResultSet rows = query.executeQuery()) {
        while (rows.next()) {
          if (rows.getString(5).equals(database) && rows.getString(6).equals(table)) {
            boolean generated = rows.getString(4).matches(".*(VIRTUAL|STORED) GENERATED.*");
            columns.add(
                new Column(
                    rows.getString(1),
                    rows.getString(2),
                    rows.getString(3).equals("YES"),
                    generated));
          }
        }
      }
    }
    return columns;
  }

  /** Makes what is missing, and starts the transaction. */
  synchronized void prepare(List<TablePlan> tables) throws SQLException {
    if (!hasDatabase()) {
      execute(connection, "CREATE DATABASE " + SqlText.name(database));
      createdDatabase = true;
    }
    execute(connection, "USE " + SqlText.name(database));
    // Nothing may be adjusted to fit, and an exported id of 0 must stay 0.
    execute(connection, "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'");
    for (TablePlan table : tables) {
      if (table.isNew()) {
        execute(connection, table.definition());
        createdTables.add(table.name());
      }
    }
    execute(connection, "BEGIN");
  }

  private boolean hasDatabase() throws SQLException {
    try (Statement query = connection.createStatement();
        ResultSet rows = query.executeQuery("SHOW DATABASES")) {
      while (rows.next()) {
        if (rows.getString(1).equals(database)) {
          return true;
        }
      }
      return false;
    }
  }

  synchronized void commit() throws SQLException {
    if (ended) {
      throw new Refusal("The import was stopped");
    }
    try {
      execute(connection, "COMMIT");
      ended = true;
    } catch (SQLException failure) {
      if (failure.getErrorCode() == OUTCOME_UNKNOWN || failure.getErrorCode() <= 0) {
        ended = true;
        throw new Refusal(
            "The answer to the commit was lost, so the tables have either all new rows or none: "
                + SqlText.messageOf(failure),
            failure);
      }
      throw failure;
    }
  }

  /** Whether the rows are stored, or may be. */
  synchronized boolean isEnded() {
    return ended;
  }

  private synchronized void undo() {
    boolean kept = ended;
    ended = true;
    try {
      connection.abort(Runnable::run);
      if (!kept && (createdDatabase || !createdTables.isEmpty())) {
        dropCreated();
      }
    } catch (SQLException | Refusal failure) {
      errors.printf(
          "teraleaf: What the import created in %s is empty, but could not be dropped: %s%n",
          database, failure.getMessage());
      errors.flush();
    }
  }

  private void dropCreated() throws SQLException {
    try (Connection fresh = server.connect(database, DRIVER_OPTIONS)) {
      for (String table : createdTables) {
        execute(fresh, "DROP TABLE IF EXISTS " + SqlText.name(table));
      }
      if (createdDatabase && !hasTables(fresh)) {
        execute(fresh, "DROP DATABASE " + SqlText.name(database));
      }
    }
  }

  private static boolean hasTables(Connection connection) throws SQLException {
    try (Statement query = connection.createStatement();
        ResultSet rows = query.executeQuery("SHOW TABLES")) {
      return rows.next();
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  @Override
  public void close() {
    undo();
    try {
      Runtime.getRuntime().removeShutdownHook(onStop);
    } catch (IllegalStateException _) {
      // The process is stopping, and the hook finds nothing left to do.
    }
  }
}
