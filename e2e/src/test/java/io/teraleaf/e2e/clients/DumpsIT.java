package io.teraleaf.e2e.clients;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Program;
import io.teraleaf.e2e.harness.ReferenceServer;
import io.teraleaf.e2e.harness.Tool;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.Checkout;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.node.NodeProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dumps go in and come out with the real tools, and are compared with MySQL's copy. */
class DumpsIT {
  private static final Path CHINOOK =
      Checkout.root().resolveSibling("shared/data/chinook/Chinook_MySql_AutoIncrementPKs.sql");

  /** In latin1, as an old server would write it. It makes the database {@code museum}. */
  private static final Path MUSEUM =
      Checkout.root().resolve("e2e/src/test/resources/io/teraleaf/e2e/clients/museum.sql");

  @TempDir private static Path folder;
  private static NodeProcess node;

  @BeforeAll
  static void startNode() throws Exception {
    node = NodeProcess.start(Installation.node(folder.resolve("node")));
    Path latin1 =
        Files.writeString(folder.resolve("museum.sql"), Files.readString(MUSEUM), ISO_8859_1);
    restore(latin1, node.port("mysql"), "");
    restore(latin1, ReferenceServer.port(), "");
  }

  @AfterAll
  static void stopNode() {
    node.close();
  }

  @Test
  void chinookEqualsMySqlsCopy() throws Exception {
    if (!Files.exists(CHINOOK)) {
      throw Tool.skipped("This test needs " + CHINOOK);
    }
    restore(CHINOOK, node.port("mysql"), "");
    restore(CHINOOK, ReferenceServer.port(), "");
    assertThat(assertEqualsReference("Chinook_AutoIncrement", "Chinook_AutoIncrement"))
        .isEqualTo(15_607);
  }

  @Test
  void anOldDumpEqualsMySqlsCopy() throws Exception {
    assertThat(assertEqualsReference("museum", "museum")).isPositive();
    try (Connection ours = node.connect();
        Connection theirs = ReferenceServer.connect()) {
      String show = "SHOW CREATE TABLE museum.exhibit";
      assertThat(Sql.rows(ours, show)).isEqualTo(Sql.rows(theirs, show));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MARIADB_DUMP, false, --default-character-set=latin1",
    "MYSQL_DUMP, false, --single-transaction",
    "MYSQL_DUMP, true, --lock-tables"
  })
  void aDumpComesBackWithViewsAndRoutines(Tool tool, boolean ofMySql, String option)
      throws Exception {
    int port = ofMySql ? ReferenceServer.port() : node.port("mysql");
    String copy = restoreCopy(dump(tool, port, "--routines", option, "museum"));
    assertEqualsReference(copy, "museum");
    try (Connection ours = node.connect()) {
      assertThat(Sql.value(ours, "CALL " + copy + ".titled(1)")).isEqualTo("Café à l'aube");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"--lock-tables", "--single-transaction", "--lock-all-tables"})
  void aDumpIsConsistentUnderAWriter(String option) throws Exception {
    AtomicBoolean done = new AtomicBoolean();
    CountDownLatch writing = new CountDownLatch(1);
    try (Connection writer = node.connect();
        ExecutorService thread = Executors.newSingleThreadExecutor()) {
      Sql.execute(
          writer,
          "CREATE DATABASE IF NOT EXISTS books PARTITIONS 2",
          "CREATE TABLE IF NOT EXISTS books.credit (id SERIAL, amount INT)",
          "CREATE TABLE IF NOT EXISTS books.debit (id SERIAL, amount INT)");
      Future<?> transfers =
          thread.submit(() -> {
            while (!done.get()) {
              Sql.execute(
                  writer,
                  "BEGIN",
                  "INSERT INTO books.credit (amount) VALUES (5)",
                  "INSERT INTO books.debit (amount) VALUES (5)",
                  "COMMIT");
              writing.countDown();
            }
            return null;
          });
      Path file;
      try {
        assertThat(writing.await(1, TimeUnit.MINUTES)).isTrue();
        file = dump(Tool.MARIADB_DUMP, node.port("mysql"), option, "books");
      } finally {
        done.set(true);
      }
      transfers.get();
      String copy = restoreCopy(file);
      assertThat(Sql.value(writer, "SELECT SUM(amount) FROM " + copy + ".credit"))
          .isNotEqualTo(Sql.NULL)
          .isEqualTo(Sql.value(writer, "SELECT SUM(amount) FROM " + copy + ".debit"));
    }
  }

  @Test
  void aClientGetsTheCharacterSetThatItNamed() throws Exception {
    String query = "SELECT HEX(CONVERT('é' USING utf8mb4)), title FROM museum.exhibit WHERE id = 2";
    // The two bytes of é are two characters in latin1, and ASCII has no ß.
    assertThat(
            Tool.MARIADB
                .clientOf(node)
                .with("--default-character-set=latin1")
                .withInput("SET character_set_results = ascii;" + query)
                .succeed())
        .isEqualTo("C383C2A9\tStra?e\n");
  }

  private static Program connecting(Tool tool, int port) throws Exception {
    return Program.of(tool.require(), "--no-defaults", "--user=root")
        .with("--host=" + NodeCommand.LOOPBACK, "--port=" + port)
        .withVariable("LC_ALL", "C.UTF-8");
  }

  private static Path dump(Tool tool, int port, String... arguments) throws Exception {
    Path file = Files.createTempFile(folder, "copy", ".sql");
    Program.Exit exit = connecting(tool, port).with("--result-file=" + file).with(arguments).run();
    assertThat(exit.errors()).doesNotContainIgnoringCase("error");
    assertThat(exit.status()).isZero();
    return file;
  }

  private static void restore(Path file, int port, String database) throws Exception {
    connecting(Tool.MARIADB, port).with("--database=" + database).withInput(file).succeed();
  }

  /** Gives the name of the new database. */
  private static String restoreCopy(Path file) throws Exception {
    String name = file.getFileName().toString().replace(".sql", "");
    try (Connection connection = node.connect()) {
      Sql.execute(connection, "CREATE DATABASE " + name + " PARTITIONS 1");
    }
    restore(file, node.port("mysql"), name);
    return name;
  }

  /** Compares all tables and views, and gives the number of their rows. */
  private static int assertEqualsReference(String ours, String theirs) throws Exception {
    try (Connection connection = node.connect();
        Connection reference = ReferenceServer.connect()) {
      List<String> tables = sorted(reference, "SHOW TABLES FROM " + theirs);
      assertThat(sorted(connection, "SHOW TABLES FROM " + ours)).isEqualTo(tables);
      int count = 0;
      for (String table : tables) {
        List<String> rows = sorted(reference, "SELECT * FROM " + theirs + "." + table);
        assertThat(sorted(connection, "SELECT * FROM " + ours + "." + table))
            .as(table)
            .isEqualTo(rows);
        count += rows.size();
      }
      return count;
    }
  }

  private static List<String> sorted(Connection connection, String query) throws SQLException {
    List<String> lines = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        StringJoiner line = new StringJoiner(" | ");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          line.add(cell(rows, column));
        }
        lines.add(line.toString());
      }
    }
    return lines.stream().sorted().toList();
  }

  private static String cell(ResultSet rows, int column) throws SQLException {
    byte[] bytes =
        rows.getMetaData().getColumnTypeName(column).contains("BLOB")
            ? rows.getBytes(column)
            : null;
    return bytes == null ? rows.getString(column) : HexFormat.of().formatHex(bytes);
  }
}
