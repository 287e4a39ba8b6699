package io.teraleaf.server.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.SqlMode;
import io.teraleaf.sql.parser.StatementParser;
import io.teraleaf.sql.text.StatementSplitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Statements, through the splitter, the plan cache, the parser, the binder and the optimizer. What
 * follows the input's first zero is noise for {@link TokenEdits}.
 */
final class SqlTarget implements Target {
  private static final Pattern RECORD =
      Pattern.compile("(?ms)^(?:statement|query)[^\n]*\n(.+?)\n(?:\n|----)");
  private static final Pattern NEW_TABLE = Pattern.compile("CREATE (?:\\w+ )?TABLE (\\w+)");

  private final PlanningSession shop = new PlanningSession();

  SqlTarget() {
    shop.plan(
        """
        CREATE TABLE t (id BIGINT PRIMARY KEY, n INT, u BIGINT UNSIGNED, d DECIMAL(30, 4), f DOUBLE,
          s VARCHAR(20), b BLOB, day DATE, at DATETIME(6), ts TIMESTAMP, tm TIME, y YEAR,
          e ENUM('a', 'b'), j JSON, bits BIT(9), KEY (n, s))
        """);
    shop.plan("CREATE TABLE p (id BIGINT PRIMARY KEY, n INT, s TEXT)");
  }

  @Override
  public boolean read(byte[] input) {
    int end = 0;
    while (end < input.length && input[end] != 0) {
      end++;
    }
    String text =
        TokenEdits.apply(
            new String(input, 0, end, UTF_8), Arrays.copyOfRange(input, end, input.length));
    try {
      return plan(text);
    } catch (RuntimeException | StackOverflowError failure) {
      throw new AssertionError("Planning failed on: " + text, failure);
    }
  }

  private boolean plan(String text) {
    PlanningSession session = new PlanningSession(shop);
    try {
      var statements =
          new StatementSplitter(text, () -> SqlMode.DEFAULT, StatementParser::statementEnd);
      while (statements.hasNext()) {
        String sql = statements.next();
        if (sql.contains("?")) {
          session.planner.prepare(sql, session);
        } else {
          session.plan(sql);
        }
      }
      return true;
    } catch (SqlException error) {
      return Trial.refused(error);
    }
  }

  @Override
  public List<byte[]> seeds() throws IOException {
    String lines = new String(Target.stored("sql/seeds").get("statements.sql"), UTF_8);
    return lines.lines().map(SqlTarget::withNoise).toList();
  }

  /** Each statement of the SQL test files, after the definitions of the tables that it names. */
  @Override
  public List<byte[]> moreSeeds() throws IOException {
    List<byte[]> seeds = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/test/resources/sql"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".test")).toList()) {
        Map<String, String> definitions = new LinkedHashMap<>();
        for (Matcher records = RECORD.matcher(Files.readString(file)); records.find(); ) {
          String sql = records.group(1);
          List<String> words = List.of(sql.split("\\W+", -1));
          String needed =
              definitions.keySet().stream()
                  .filter(words::contains)
                  .map(table -> definitions.get(table) + ";")
                  .collect(Collectors.joining());
          // The target has tables of these names already.
          seeds.add(withNoise((needed + sql).replaceAll("\\b[tp]\\b", "$0$0")));
          Matcher table = NEW_TABLE.matcher(sql);
          if (table.lookingAt()) {
            definitions.put(table.group(1), sql);
          }
        }
      }
    }
    return seeds;
  }

  private static byte[] withNoise(String sql) {
    byte[] text = sql.getBytes(UTF_8);
    return Arrays.copyOf(text, 4 * text.length);
  }

  @Override
  public int repeatableRuns() {
    return 2000;
  }
}
