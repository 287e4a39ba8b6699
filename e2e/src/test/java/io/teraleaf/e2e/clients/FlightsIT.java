package io.teraleaf.e2e.clients;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The public nycflights13 data, loaded and queried through the mariadb client, against DuckDB. */
class FlightsIT {
  private static final Path DATA = Checkout.root().resolveSibling("shared/data/nycflights13");
  private static final Map<String, String> TABLES =
      Map.of(
          "airlines",
          "carrier CHAR(2), name VARCHAR(60)",
          "airports",
          "faa CHAR(3), name VARCHAR(80), lat DOUBLE, lon DOUBLE, alt INT, tz TINYINT,"
              + " dst CHAR(1), tzone VARCHAR(40)",
          "planes",
          "tailnum VARCHAR(6), year SMALLINT, type VARCHAR(40), manufacturer VARCHAR(40),"
              + " model VARCHAR(40), engines TINYINT, seats SMALLINT, speed SMALLINT,"
              + " engine VARCHAR(20)",
          "weather",
          "origin CHAR(3), year SMALLINT, month TINYINT, day TINYINT, hour TINYINT,"
              + " temp DECIMAL(5,2), dewp DECIMAL(5,2), humid DECIMAL(5,2), wind_dir SMALLINT,"
              + " wind_speed DOUBLE, wind_gust DOUBLE, precip DECIMAL(4,2), pressure DECIMAL(5,1),"
              + " visib DECIMAL(4,2), time_hour DATETIME");

  private static NodeProcess node;
  private static Connection duckDb;

  @BeforeAll
  static void loadBoth(@TempDir Path folder) throws Exception {
    if (!Files.isDirectory(DATA)) {
      throw Tool.skipped("This test needs the nycflights13 CSV files in " + DATA + ".");
    }
    Tool.MARIADB.require();
    node = NodeProcess.start(Installation.node(folder.resolve("node")));
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
    Sql.execute(duckDb, "SET autoinstall_known_extensions = false");
    StringBuilder script = new StringBuilder("CREATE DATABASE flights; USE flights;\n");
    for (var table : TABLES.entrySet()) {
      String name = table.getKey();
      String create = "CREATE TABLE " + name + " (" + table.getValue() + ")";
      String file = Sql.quote(DATA.resolve(name + ".csv"));
      Sql.execute(duckDb, create, "COPY " + name + " FROM " + file + " (HEADER, NULL 'NA')");
      script.append(create + ";\n" + loadStatement(name, table.getValue()));
      script.append("OPTIMIZE TABLE " + name + " FLUSH;\n");
    }
    Tool.MARIADB.clientOf(node).in(DATA).withInput(script.toString()).succeed();
  }

  @AfterAll
  static void stopBoth() throws Exception {
    if (node != null) {
      node.close();
    }
    if (duckDb != null) {
      duckDb.close();
    }
  }

  static Stream<String> queries() throws IOException {
    try (InputStream file = FlightsIT.class.getResourceAsStream("flights.sql")) {
      return Stream.of(new String(file.readAllBytes(), UTF_8).split(";\n")).map(String::strip);
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void answersAsDuckDbDoes(String query) throws Exception {
    List<List<String>> expected = Sql.rows(duckDb, query);
    List<String> actual = ask(query).lines().toList();
    assertThat(actual).as(query).isNotEmpty().hasSameSizeAs(expected);
    for (int row = 0; row < expected.size(); row++) {
      String[] cells = actual.get(row).split("\t", -1);
      assertThat(cells).hasSameSizeAs(expected.get(row));
      for (int column = 0; column < cells.length; column++) {
        assertSameValue(query + ", row " + row, cells[column], expected.get(row).get(column));
      }
    }
  }

  @Test
  void scansRunOnTheSimdKernels() throws Exception {
    String profile =
        "PROFILE SELECT origin, COUNT(*) FROM weather WHERE temp > 50 GROUP BY origin; SHOW PROFILE";
    assertThat(ask(profile)).containsPattern("simd\\d+");
    assertThat(ask("SET teraleaf_simd = OFF; " + profile))
        .contains("scalar")
        .doesNotContainPattern("simd\\d+");
  }

  /** The files write NULL as NA, and times as in 2013-01-01T06:00:00Z. */
  private static String loadStatement(String table, String columns) {
    List<String> names = Stream.of(columns.split(", ")).map(text -> text.split(" ", 2)[0]).toList();
    Function<String, String> assignment =
        name ->
            name.equals("time_hour")
                ? "time_hour = REPLACE(REPLACE(@time_hour, 'T', ' '), 'Z', '')"
                : name + " = NULLIF(@" + name + ", 'NA')";
    return """
    LOAD DATA LOCAL INFILE '%s.csv' INTO TABLE %s
    FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES
    (@%s) SET %s;
    """
        .formatted(
            table,
            table,
            String.join(", @", names),
            names.stream().map(assignment).collect(Collectors.joining(", ")));
  }

  private static String ask(String statements) throws Exception {
    return Tool.MARIADB.clientOf(node).with("--raw", "flights").withInput(statements).succeed();
  }

  /** Sums of doubles depend on their order, and the two print numbers and times differently. */
  private static void assertSameValue(String place, String actual, String expected) {
    String number = "-?\\d+(\\.\\d+)?([eE]-?\\d+)?";
    if (actual.matches(number) && expected.matches(number)) {
      assertThat(Double.parseDouble(actual))
          .as(place)
          .isCloseTo(Double.parseDouble(expected), withinPercentage(1e-9));
    } else {
      assertThat(actual).as(place).isEqualTo(expected.replaceFirst("(:\\d\\d)\\.0$", "$1"));
    }
  }
}
