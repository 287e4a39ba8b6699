package io.teraleaf.server.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.client.shell.SqlCommand;
import io.teraleaf.client.shell.Streams;
import io.teraleaf.server.MemoryDir;
import io.teraleaf.server.TestCluster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

/** The shell without a terminal, against a node in this process. */
class SqlCommandTest {
  private static TestCluster cluster;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream errors = new ByteArrayOutputStream();

  @BeforeAll
  static void start(@MemoryDir Path folder) throws SQLException {
    cluster = TestCluster.single(folder);
    try (java.sql.Connection connection = cluster.connect()) {
      connection.createStatement().execute("CREATE DATABASE shop");
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private int run(String script, String... flags) {
    return run(script.getBytes(UTF_8), out, flags);
  }

  private int run(byte[] script, OutputStream output, String... flags) {
    Streams streams =
        new Streams(new ByteArrayInputStream(script), output, errors, () -> false, () -> false);
    List<String> arguments = new ArrayList<>(List.of(flags));
    Collections.addAll(arguments, "-P", String.valueOf(cluster.aggregator().mysqlPort()), "shop");
    // Connecting makes UTC the zone of the JVM, which other tests share.
    TimeZone zone = TimeZone.getDefault();
    try {
      return new CommandLine(
              new SqlCommand(Map.of("TERALEAF_PASSWORD", TestCluster.ROOT_PASSWORD), streams))
          .setCaseInsensitiveEnumValuesAllowed(true)
          .execute(arguments.toArray(String[]::new));
    } finally {
      TimeZone.setDefault(zone);
    }
  }

  @Test
  void valuesOfEveryKindArriveAsTheServerSpellsThem() {
    int status =
        run(
            """
            CREATE TABLE kinds (n INT(4) ZEROFILL, u BIGINT UNSIGNED, b BIT(9), v BLOB, j JSON,
              at DATETIME(3), t TIME(1), s TEXT);
            INSERT INTO kinds VALUES (7, 18446744073709551615, 257, x'00ff', '{"a":[1]}',
              '2026-03-08 02:30:00.010', '-838:00:00.1', '{fn é}');
            \\format json
            SELECT *, NULL AS n FROM kinds;
            \\format csv
            SELECT * FROM kinds; SELECT v FROM kinds\\G
            """);
    assertThat(status).as(errors.toString(UTF_8)).isZero();
    assertThat(out.toString(UTF_8))
        .isEqualTo(
            """
            [
            {"n":7,"u":18446744073709551615,"b":257,"v":"\\\\x00ff","j":{"a": [1]},\
            "at":"2026-03-08 02:30:00.010","t":"-838:00:00.1","s":"{fn é}","n_2":null}
            ]
            n,u,b,v,j,at,t,s
            0007,18446744073709551615,257,\\x00ff,"{""a"": [1]}",2026-03-08 02:30:00.010,\
            -838:00:00.1,{fn é}

            *************************** 1. row ***************************
            v: 0x00FF
            """);
  }

  @Test
  void zeroDatesAreNotNull() {
    String script =
        """
        SET sql_mode = '';
        CREATE TABLE zeros (d DATE, at DATETIME(1), absent DATETIME);
        INSERT INTO zeros VALUES ('0000-00-00', '0000-00-00', NULL);
        SELECT * FROM zeros
        """;
    assertThat(run(script, "--format=csv")).as(errors.toString(UTF_8)).isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("d,at,absent\n0000-00-00,0000-00-00 00:00:00.0,\n");
  }

  @Test
  void aDumpsBytesAndProceduresPassThrough() {
    String dump =
        """
        CREATE TABLE raw (v BLOB);
        INSERT INTO raw VALUES ('\u00ff\\0;\u00c0');
        DELIMITER ;;
        CREATE PROCEDURE two() BEGIN SELECT v FROM raw; SELECT 2 AS w; END ;;
        DELIMITER ;
        CALL two();
        """;
    assertThat(run(dump.getBytes(StandardCharsets.ISO_8859_1), out, "--format=jsonl")).isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("{\"v\":\"\\\\xff003bc0\"}\n{\"w\":2}\n");
    assertThat(errors.size()).isZero();
  }

  @Test
  void aFailureEndsAScriptUnlessItIsForced() {
    String script = "SELECT 1 a;\n\nSELECT `\u001b`;\nSELECT 2 a; exit\nSELECT 3 a;";
    assertThat(run(script, "--format=jsonl")).isOne();
    assertThat(out.toString(UTF_8)).isEqualTo("{\"a\":1}\n");
    assertThat(errors.toString(UTF_8))
        .isEqualTo("ERROR 1054 (42S22) at line 3: Unknown column '\\x1b' in 'field list'\n");
    out.reset();
    assertThat(run(script, "--format=jsonl", "--force")).isOne();
    assertThat(out.toString(UTF_8)).isEqualTo("{\"a\":1}\n{\"a\":2}\n");
  }

  @Test
  void timingAndWarningsStayOutOfTheResults() {
    assertThat(run("", "--timing", "--format=csv", "-e", "SET @a = 1; SELECT @a / 0 a, 1 b"))
        .isZero();
    assertThat(out.toString(UTF_8)).isEqualTo("a,b\n,1\n");
    assertThat(errors.toString(UTF_8))
        .matches("OK, 0 rows affected \\(.+s\\)\n1 row \\(.+s\\)\nWarning 1365: Division by 0\n");
  }

  @Test
  void aScriptThatSourcesItselfIsStopped(@MemoryDir Path folder) throws IOException {
    Path file = folder.resolve("loop.sql");
    Files.writeString(file, "\nsource " + file);
    assertThat(run("source " + file)).isOne();
    assertThat(errors.toString(UTF_8))
        .isEqualTo("ERROR at line 2 of %s: Scripts are nested more than 16 deep\n", file);
  }

  @Test
  void aLostConnectionEndsEvenAForcedScript() {
    assertThat(run("KILL CONNECTION_ID(); SELECT 1; SELECT 2", "--force")).isOne();
    assertThat(out.size()).isZero();
  }

  @Test
  void anEndlessResultStreamsUntilItsReaderLeaves() {
    OutputStream gone =
        new OutputStream() {
          @Override
          public void write(int next) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    String endless =
        Stream.of("a", "b", "c", "d", "e")
            .map(alias -> "information_schema.KEYWORDS " + alias)
            .collect(Collectors.joining(", ", "SELECT a.word FROM ", ""));
    assertThat(run(endless.getBytes(UTF_8), gone)).isEqualTo(141);
  }
}
