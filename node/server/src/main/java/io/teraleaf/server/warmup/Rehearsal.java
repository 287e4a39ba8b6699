package io.teraleaf.server.warmup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.teraleaf.cluster.transport.Address;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.Statement;

/** The client of a scratch node. It runs the scripts in the resource folder {@code warm-up}. */
final class Rehearsal {
  private static final int SCAN_ROUNDS = 5;
  private static final Duration STATEMENT_LIMIT = Duration.ofSeconds(20);

  private final Statement statement;
  private final BooleanSupplier isOver;
  private int executed;

  private Rehearsal(Statement statement, BooleanSupplier isOver) {
    this.statement = statement;
    this.isOver = isOver;
  }

  /** Gives the number of statements run. Asks {@code isOver} before each. */
  static int run(Address server, String password, BooleanSupplier isOver) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", "root");
    properties.setProperty("password", password);
    properties.setProperty("socketTimeout", Long.toString(STATEMENT_LIMIT.toMillis()));
    // No one can come between two ends in one process.
    properties.setProperty("allowPublicKeyRetrieval", "true");
    try (var connection =
            Driver.connect(Configuration.parse("jdbc:mariadb://" + server + "/", properties));
        Statement statement = connection.createStatement()) {
      Rehearsal rehearsal = new Rehearsal(statement, isOver);
      rehearsal.execute("tables");
      for (int round = 0; round < SCAN_ROUNDS; round++) {
        rehearsal.execute("scans");
      }
      rehearsal.execute("others");
      return rehearsal.executed;
    }
  }

  private void execute(String script) throws SQLException {
    for (String sql : statementsOf(script)) {
      if (isOver.getAsBoolean()) {
        return;
      }
      if (sql.startsWith("LOAD DATA")) {
        statement.setLocalInfileInputStream(new ByteArrayInputStream(SampleRows.csv()));
      }
      statement.execute(sql);
      executed++;
    }
  }

  private static List<String> statementsOf(String name) {
    try (InputStream in = Rehearsal.class.getResourceAsStream("/warm-up/" + name + ".sql")) {
      String text = new String(requireNonNull(in, name).readAllBytes(), UTF_8);
      return Stream.of(text.replaceAll("(?m)^--.*", "").split(";"))
          .map(String::strip)
          .filter(sql -> !sql.isEmpty())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
