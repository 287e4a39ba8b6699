package io.teraleaf.server.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.client.shell.SqlCommand;
import io.teraleaf.client.shell.Streams;
import io.teraleaf.server.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine;

/** Pipes the examples of a page into one {@code teraleaf sql}, and reads what it prints. */
final class PageRun implements AutoCloseable {
  private static final String DATABASE = "example";
  private static final String END_OF_EXAMPLE = "SELECT 'example' AS `end of`;\n";
  private static final Pattern PRINTED_END =
      Pattern.compile("\\+-+\\+\n\\| end of +\\|\n\\+-+\\+\n\\| example \\|\n\\+-+\\+\n");
  private static final String ACCOUNTS =
      "SELECT CONCAT(QUOTE(user), '@', QUOTE(host)) FROM information_schema.user_attributes";

  private final TestCluster cluster;
  private final Connection keeper;
  private final List<String> databasesBefore;
  private final List<String> accountsBefore;

  PageRun(TestCluster cluster) throws SQLException {
    this.cluster = cluster;
    keeper = cluster.connect();
    databasesBefore = ask("SHOW DATABASES");
    accountsBefore = ask(ACCOUNTS);
    ask("CREATE DATABASE " + DATABASE);
  }

  List<String> problemsOf(Page page, Setup setup) throws SQLException {
    List<String> problems = new ArrayList<>();
    errorsIn(pipe(setup.sql())).forEach(error -> problems.add(Setup.fileOf(page) + ": " + error));
    String script = scriptOf(page);
    for (Map.Entry<String, String> standIn : setup.standIns().entrySet()) {
      String real = ask(standIn.getValue()).getFirst();
      script = script.replace("'" + standIn.getKey() + "'", "'" + real + "'");
    }
    String printed = pipe(script);
    String[] outputs = PRINTED_END.split(printed, -1);
    if (outputs.length != page.examples().size() + 1) {
      problems.add("An example does not end with a semicolon:\n" + printed);
      return problems;
    }
    for (int at = 0; at < page.examples().size(); at++) {
      Page.Example example = page.examples().get(at);
      String output = outputs[at].strip();
      if (example.output().isEmpty()) {
        problems.addAll(errorsIn(output));
      } else if (!shows(example.output().get().strip(), output)) {
        problems.add("The example at line %d prints\n%s".formatted(example.line(), output));
      }
    }
    return problems;
  }

  /** Each statement keeps its line, so that the shell's errors point into the page. */
  private static String scriptOf(Page page) {
    StringBuilder script = new StringBuilder();
    for (Page.Example example : page.examples()) {
      int lines = (int) script.toString().lines().count();
      script.repeat('\n', example.line() - 1 - lines).append(example.sql()).append(END_OF_EXAMPLE);
    }
    return script.toString();
  }

  /** A page may leave out the frame and heading of a single column, and the line of an error. */
  private static boolean shows(String shown, String printed) {
    String bare =
        printed
            .lines()
            .skip(3)
            .filter(line -> !line.startsWith("+-"))
            .map(line -> line.replaceAll("^\\| | +\\|$", ""))
            .collect(Collectors.joining("\n"));
    return shown.equals(printed.replaceAll("(?m)^(ERROR .*?) at line \\d+:", "$1:"))
        || shown.equals(bare);
  }

  private static List<String> errorsIn(String printed) {
    return printed.lines().filter(line -> line.matches("(ERROR|teraleaf:) .*")).toList();
  }

  private String pipe(String script) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    Streams streams =
        new Streams(
            new ByteArrayInputStream(script.getBytes(UTF_8)),
            printed,
            printed,
            () -> false,
            () -> false);
    // Connecting makes UTC the zone of the JVM, which other tests share.
    TimeZone zone = TimeZone.getDefault();
    try {
      int status =
          new CommandLine(
                  new SqlCommand(Map.of("TERALEAF_PASSWORD", TestCluster.ROOT_PASSWORD), streams))
              .execute("--force", "--port=" + cluster.aggregator().mysqlPort(), DATABASE);
      String text = printed.toString(UTF_8);
      assertThat(status == 0).as(text).isEqualTo(errorsIn(text).isEmpty());
      return text;
    } finally {
      TimeZone.setDefault(zone);
    }
  }

  /** Gives the first column, if there are rows. */
  private List<String> ask(String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Statement statement = keeper.createStatement()) {
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      while (rows != null && rows.next()) {
        cells.add(rows.getString(1));
      }
    }
    return cells;
  }

  @Override
  public void close() throws SQLException {
    try (keeper) {
      for (String database : ask("SHOW DATABASES")) {
        if (!databasesBefore.contains(database)) {
          ask("DROP DATABASE `" + database + "`");
        }
      }
      for (String account : ask(ACCOUNTS)) {
        if (!accountsBefore.contains(account)) {
          ask("DROP USER " + account);
        }
      }
    }
  }
}
