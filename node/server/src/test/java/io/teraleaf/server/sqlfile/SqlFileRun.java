package io.teraleaf.server.sqlfile;

import com.mysql.cj.jdbc.JdbcStatement;
import io.teraleaf.server.TestCluster;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One run of one SQL file, in a new database named {@code test}. */
final class SqlFileRun implements AutoCloseable {
  private static final String NAME = "((?:`[^`]+`|[\\w$.])+)";
  private static final Pattern WRITTEN_TABLE =
      Pattern.compile("(?is)^(?:INSERT\\s+(?:INTO\\s+)?|LOAD\\s.*?\\sINTO\\s+TABLE\\s+)" + NAME);
  private static final Pattern LOADED_FILE = Pattern.compile("(?i)\\bINFILE\\s+'([^']*)'");
  private static final Pattern USE = Pattern.compile("(?i)^USE\\s");

  private final TestCluster cluster;
  private final Variant variant;

  /** Flushes and cleans up, so that the file's connections keep their warnings and transactions. */
  private final Connection keeper;

  private final List<String> databasesBefore;
  private final Map<String, Connection> connections = new HashMap<>();
  private final Map<String, byte[]> files = new HashMap<>();
  private String connectionName = "main";

  SqlFileRun(TestCluster cluster, Variant variant) throws SQLException {
    this.cluster = cluster;
    this.variant = variant;
    keeper = cluster.connect();
    databasesBefore = select(keeper, "SHOW DATABASES");
    update(keeper, "CREATE DATABASE test PARTITIONS " + (variant.leaves() ? 3 : 2));
    update(keeper, "USE test");
  }

  /** Runs all steps and describes those that went wrong, each with its line. */
  List<String> run(String fileName, List<Step> steps) {
    List<String> failures = new ArrayList<>();
    for (Step step : steps) {
      if (step.applies().test(variant.tags())) {
        problemOf(step.action())
            .map(problem -> "%s:%d [%s] %s".formatted(fileName, step.line(), variant, problem))
            .ifPresent(failures::add);
      }
    }
    return failures;
  }

  private Optional<String> problemOf(Step.Action action) {
    return switch (action) {
      case Step.Succeed succeed -> attempt(succeed.sql(), () -> check(succeed));
      case Step.Select select -> attempt(select.sql(), () -> check(select));
      case Step.Fail fail -> attempt(fail.sql(), () -> check(fail));
      case Step.DefineFile(String name, byte[] content) -> {
        files.put(name, content);
        yield Optional.empty();
      }
      case Step.UseConnection(String name) -> {
        connectionName = name;
        yield Optional.empty();
      }
    };
  }

  private interface Attempt {
    Optional<String> problem() throws SQLException;
  }

  private static Optional<String> attempt(String sql, Attempt attempt) {
    try {
      return attempt.problem().map(problem -> sql + "\n" + problem);
    } catch (SQLException e) {
      return Optional.of(sql + "\nfailed with " + e.getErrorCode() + " " + e.getMessage());
    }
  }

  private Optional<String> check(Step.Succeed step) throws SQLException {
    long affected = update(connection(), step.sql());
    Matcher written = WRITTEN_TABLE.matcher(step.sql());
    if (variant.flushed() && written.find()) {
      update(keeper, "OPTIMIZE TABLE " + written.group(1) + " FLUSH");
    } else if (USE.matcher(step.sql()).find()) {
      update(keeper, step.sql());
    }
    long expected = step.affectedRows().orElse(affected);
    return problemUnless(
        affected == expected, expected + " affected rows", String.valueOf(affected));
  }

  private Optional<String> check(Step.Select step) throws SQLException {
    List<String> rows = select(connection(), step.sql());
    return problemUnless(
        Rows.satisfy(rows, step), String.join("\n", step.expected()), String.join("\n", rows));
  }

  private Optional<String> check(Step.Fail step) throws SQLException {
    Connection connection = connection();
    String expected = "error " + step.code() + " " + step.text();
    try {
      update(connection, step.sql());
      return problemUnless(false, expected, "success");
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage());
      return problemUnless(
          e.getErrorCode() == step.code() && message.contains(step.text()),
          expected,
          "error " + e.getErrorCode() + " " + message);
    }
  }

  private static Optional<String> problemUnless(boolean good, String expected, String actual) {
    return good
        ? Optional.empty()
        : Optional.of("-- expected:\n" + expected + "\n-- got:\n" + actual);
  }

  private Connection connection() throws SQLException {
    Connection connection = connections.get(connectionName);
    if (connection == null) {
      // With local state the driver neither asks questions of its own nor answers for the server.
      connection =
          cluster.connect("mysql", "test?allowLoadLocalInfile=true&useLocalSessionState=true");
      connections.put(connectionName, connection);
      update(connection, variant.settings());
    }
    return connection;
  }

  private long update(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      Matcher loaded = LOADED_FILE.matcher(sql);
      byte[] content = loaded.find() ? files.get(loaded.group(1)) : null;
      if (content != null) {
        statement
            .unwrap(JdbcStatement.class)
            .setLocalInfileInputStream(new ByteArrayInputStream(content));
      }
      statement.execute(sql);
      return statement.getLargeUpdateCount();
    }
  }

  private static List<String> select(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      if (!statement.execute(sql)) {
        throw new SQLException("it gave no result set");
      }
      try (ResultSet result = statement.getResultSet()) {
        return Rows.read(result);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    try (keeper) {
      for (Connection connection : connections.values()) {
        connection.close();
      }
      for (String database : select(keeper, "SHOW DATABASES")) {
        if (!databasesBefore.contains(database)) {
          update(keeper, "DROP DATABASE `" + database.replace("`", "``") + "`");
        }
      }
    }
  }
}
