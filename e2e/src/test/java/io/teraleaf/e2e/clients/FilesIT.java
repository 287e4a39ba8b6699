package io.teraleaf.e2e.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code teraleaf import} and {@code export}, through the packaged launcher and its runtime. */
class FilesIT {
  @TempDir static Path folder;
  private static NodeProcess node;
  private static Connection connection;

  @BeforeAll
  static void start() throws Exception {
    node = NodeProcess.start(Installation.node(folder.resolve("node")));
    connection = node.connect();
    Sql.execute(connection, "CREATE DATABASE d PARTITIONS 2", "USE d");
  }

  @AfterAll
  static void stop() throws SQLException {
    connection.close();
    node.close();
  }

  @Test
  void exportImportsBackTheSame() throws Exception {
    Sql.execute(
        connection,
        """
        CREATE TABLE kinds (id INT AUTO_INCREMENT PRIMARY KEY, u BIGINT UNSIGNED, n DECIMAL(65,30),
          f FLOAT, g DOUBLE, c CHAR(3), l VARCHAR(5) CHARACTER SET latin1, t TEXT, b BLOB, da DATE,
          dt DATETIME(6), ts TIMESTAMP(3) NULL, ti TIME(2), y YEAR, bits BIT(64), e ENUM('NA', ''),
          s SET('a', 'b'), j JSON, width INT AS (LENGTH(c)), unseen INT INVISIBLE)
        """,
        "CREATE ROWSTORE TABLE copied LIKE kinds",
        "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'",
        """
        INSERT INTO kinds (id, u, n, f, g, c, l, t, b, da, dt, ts, ti, y, bits, e, s, j) VALUES
          (0, 18446744073709551615, -1.000000000000000000000000000001, 1.2345678, 5e-324, 'NA', 'é',
           ' a\\r\\n"b"\\\\N\\0😀', x'00ff095c4e0a', '0001-01-01', '2024-03-10 02:30:00.000001',
           '2024-11-03 05:30:00.5', '-838:59:59', 0, x'ffffffffffffffff', 'NA', 'a,b', 'null'),
          (1, 0, 1.234, 3.4e38, 1e20, '', '1,5', '\\\\N', '', '9999-12-31', '1582-10-10',
           '1970-01-01 00:00:01', '24:00:00.5', 2155, 9, '', '', '"NA"')
        """,
        "INSERT INTO kinds (id, unseen) VALUES (2, 7)",
        "INSERT INTO kinds (id, da, dt, ts) VALUES (3, '0000-00-00', '0000-00-00', '0000-00-00')");
    // Its clocks skip the first row's time.
    String zone = "America/New_York";
    teraleaf("export", "d.kinds", "-o", "kinds.csv.gz").withVariable("TZ", zone).succeed();
    teraleaf("import", "kinds.csv.gz", "-t", "d.copied").withVariable("TZ", zone).succeed();
    String query =
        "SELECT *, unseen, HEX(b), HEX(bits), f + 0e0, CONCAT(da, dt, ts), c IS NULL FROM %s ORDER BY id";
    assertThat(Sql.rows(connection, query.formatted("copied")))
        .hasSize(4)
        .isEqualTo(Sql.rows(connection, query.formatted("kinds")));
  }

  @Test
  void rowOfNullsSurvivesAPipe() throws Exception {
    String csv = teraleaf("export", "-e", "SELECT NULL AS `a``b` UNION ALL SELECT ''").succeed();
    Program.Exit exit = teraleaf("import", "-", "-t", "d.piped").withInput(csv).run();
    assertThat(exit.errors()).isEmpty();
    assertThat(Sql.rows(connection, "SELECT `a``b` FROM piped ORDER BY 1"))
        .containsExactly(List.of(Sql.NULL), List.of(""));
  }

  @Test
  void folderBecomesADatabase() throws Exception {
    Path exports = Files.createDirectory(folder.resolve("exports"));
    Path parquet = Checkout.root().resolve("client/src/test/resources/io/teraleaf/client/plan");
    Files.copy(parquet.resolve("types-snappy.parquet"), exports.resolve("kinds.parquet"));
    Files.copy(parquet.resolve("int96-zstd.parquet"), exports.resolve("times.parquet"));
    Files.writeString(exports.resolve("events.jsonl"), "{\"id\": 7, \"tags\": [1, 2]}\n");
    // More than one statement takes.
    String row = "w".repeat(9000) + "\t2,5\n";
    Files.writeString(exports.resolve("many.tsv"), "words\tx\n" + row.repeat(2048));
    Program.Exit exit = teraleaf("import", "exports", "--progress").run();
    assertThat(exit.status()).as(exit.errors()).isZero();
    assertThat(exit.errors()).contains("Loading exports/many.tsv [###############-", "50%");
    assertThat(exit.output()).contains("added 2,048 rows to exports.many");
    assertThat(
            Sql.rows(
                connection,
                """
                SELECT (SELECT SUM(x) FROM exports.many), (SELECT tags->'$[1]' FROM exports.events),
                  (SELECT MAX(u64) FROM exports.kinds), (SELECT COUNT(ts) FROM exports.times)
                """))
        .containsExactly(List.of("5120.0", "2", "18446744073709551615", "2"));
  }

  @Test
  void badRowFailsAllFilesOrIsSetAside() throws Exception {
    Sql.execute(connection, "CREATE TABLE stock (id INT PRIMARY KEY, n TINYINT CHECK (n > 0))");
    Files.writeString(folder.resolve("fresh.csv"), "a\n1\n");
    Files.writeString(
        folder.resolve("stock.csv"), "id,n\n1,1\n\n2,300\n1,3\n4,4\n5,x\n6,-1\n7\n8,8\n");
    Files.writeString(folder.resolve("twice.csv"), "id,n\n1,1\n2,2\n1,3\n");

    Program.Exit failed =
        teraleaf("import", "twice.csv", "-t", "new.t", "--type", "id=INT PRIMARY KEY").run();
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.errors())
        .startsWith("teraleaf: twice.csv, line 4: Duplicate entry '1'")
        .hasLineCount(1);
    assertThat(Sql.rows(connection, "SHOW DATABASES LIKE 'new'")).isEmpty();

    Program both = teraleaf("import", "fresh.csv", "stock.csv", "-D", "d", "--rejects", "bad.csv");
    assertThat(both.with("--max-rejects", "4").run().errors()).contains("more than 4 bad rows");
    assertThat(Sql.rows(connection, "SHOW TABLES LIKE 'fresh'")).isEmpty();
    assertThat(Sql.value(connection, "SELECT COUNT(*) FROM stock")).isEqualTo("0");
    assertThat(folder.resolve("bad.csv")).doesNotExist();

    assertThat(teraleaf("import", "stock.csv", "-D", "d", "--rejects", "bad.csv").succeed())
        .contains("added 3 rows to d.stock; set 5 rows aside in bad.csv");
    assertThat(Sql.value(connection, "SELECT GROUP_CONCAT(n ORDER BY id) FROM stock"))
        .isEqualTo("1,4,8");
    assertThat(Files.readString(folder.resolve("bad.csv")))
        .matches(
            """
            file,line,cause,row
            stock.csv,4,Out of range value for column 'n',"2,300"
            stock.csv,5,Duplicate entry .*,"1,3"
            stock.csv,7,.*not a number.*,"5,x"
            stock.csv,8,Check constraint .*,"6,-1"
            stock.csv,9,.*1 field.*,7
            """);
  }

  @Test
  void nycFlightsImportsWithNoFlags() throws Exception {
    Path data = Checkout.root().resolveSibling("shared/data/nycflights13");
    if (!Files.isDirectory(data)) {
      throw Tool.skipped("This test needs the nycflights13 CSV files in " + data + ".");
    }
    teraleaf("import", data.toString()).succeed();
    assertThat(
            Sql.rows(
                connection,
                """
                SELECT COUNT(*), COUNT(pressure), MAX(pressure), CONCAT(MIN(time_hour)),
                  (SELECT COUNT(speed) FROM nycflights13.planes),
                  (SELECT COUNT(tzone) FROM nycflights13.airports)
                FROM nycflights13.weather
                """))
        .containsExactly(List.of("26115", "23386", "1042.1", "2013-01-01 06:00:00", "23", "1455"));
  }

  private static Program teraleaf(String... words) {
    return Program.of(Installation.launcher().toString())
        .with(words)
        .withVariable("TERALEAF_PORT", String.valueOf(node.port("mysql")))
        .withVariable("TERALEAF_JAVA_OPTS", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1")
        .in(folder);
  }
}
