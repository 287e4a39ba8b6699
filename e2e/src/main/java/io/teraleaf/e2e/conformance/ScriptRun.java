package io.teraleaf.e2e.conformance;

import io.teraleaf.e2e.jdbc.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;

/** Runs one file in a database of its own. */
final class ScriptRun {
  private static final int VALUES_SHOWN = 12;

  private final Statement statement;
  private final Map<String, String> hashByLabel = new HashMap<>();

  /** Each failure is a report that names its line. */
  record Outcome(int records, List<String> failures) {}

  private ScriptRun(Statement statement) {
    this.statement = statement;
  }

  /** Stops after {@code maxQueries} queries. */
  static Outcome run(Connection connection, Path file, int maxQueries)
      throws IOException, SQLException {
    List<Check> checks = Script.read(file);
    String database = "conformance_" + Long.toHexString(new Random().nextLong());
    Sql.execute(connection, "CREATE DATABASE " + database, "USE " + database, "SET sql_mode = ''");
    Outcome outcome;
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      outcome = new ScriptRun(statement).run(file, checks, maxQueries);
    }
    Sql.execute(connection, "DROP DATABASE " + database);
    return outcome;
  }

  private Outcome run(Path file, List<Check> checks, int maxQueries) throws SQLException {
    List<String> failures = new ArrayList<>();
    int records = 0;
    int queries = 0;
    while (records < checks.size() && queries < maxQueries) {
      Check check = checks.get(records++);
      queries += check instanceof Check.Query ? 1 : 0;
      fault(check)
          .ifPresent(fault ->
              failures.add(
                  file + ":" + check.line() + ": " + fault + "\n" + check.sql().indent(4)));
    }
    return new Outcome(records, failures);
  }

  private Optional<String> fault(Check check) throws SQLException {
    boolean mustFail = check instanceof Check.Command command && command.mustFail();
    try {
      boolean gaveRows = statement.execute(check.sql());
      if (check instanceof Check.Query query) {
        return gaveRows ? wrongResult(query) : Optional.of("gave no result");
      }
      return mustFail ? Optional.of("succeeded, but must fail") : Optional.empty();
    } catch (SQLException e) {
      if (statement.getConnection().isClosed()) {
        throw new SQLException("The connection was lost at line " + check.line(), e);
      }
      return mustFail
          ? Optional.empty()
          : Optional.of("error " + e.getErrorCode() + ": " + e.getMessage());
    }
  }

  private Optional<String> wrongResult(Check.Query query) throws SQLException {
    Values values;
    try (ResultSet result = statement.getResultSet()) {
      int columns = result.getMetaData().getColumnCount();
      if (columns != query.types().length()) {
        return Optional.of("expected " + query.types().length() + " columns, got " + columns);
      }
      values = Values.of(result, query.types(), query.order());
    }
    List<String> expected = query.expected();
    if (expected != null && !values.inFormOf(expected).equals(expected)) {
      return Optional.of(
          "expected " + shown(expected) + ", got " + shown(values.inFormOf(expected)));
    }
    if (query.label().isEmpty()) {
      return Optional.empty();
    }
    String hash = values.hash();
    return hashByLabel.computeIfAbsent(query.label(), _ -> hash).equals(hash)
        ? Optional.empty()
        : Optional.of("differs from the earlier result of " + query.label());
  }

  private static String shown(List<String> values) {
    return values.size() <= VALUES_SHOWN
        ? values.toString()
        : values.subList(0, VALUES_SHOWN) + " and " + (values.size() - VALUES_SHOWN) + " more";
  }
}
