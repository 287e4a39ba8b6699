package io.teraleaf.server.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.server.MemoryDir;
import io.teraleaf.server.TestCluster;
import io.teraleaf.storage.StorageOptions;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Statements of many batches, whose meaning must not depend on where a batch ends. */
class ManyRowsTest {
  private static final int ROWS = 20_000;

  private static TestCluster cluster;
  private static Client client;

  @BeforeAll
  static void start(@MemoryDir Path folder) throws SQLException {
    cluster = new TestCluster(folder, 2, StorageOptions.DEFAULT.withRows(4000, 1000));
    client = new Client(cluster);
  }

  @AfterAll
  static void stop() throws SQLException {
    client.close();
    cluster.close();
  }

  /** The slow twin of a batch is its rows, each in a statement of its own. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "INSERT IGNORE INTO %s VALUES %s",
        "REPLACE INTO %s VALUES %s",
        "INSERT INTO %s VALUES %s ON DUPLICATE KEY UPDATE n = (n * 3 + VALUES(n)) %% 5",
        "INSERT IGNORE INTO %s VALUES %s ON DUPLICATE KEY UPDATE code = VALUES(code), id = id + 1"
      })
  void aBatchEndsAsItsRowsDoOneByOne(String template) throws SQLException {
    Random random = new Random(template.hashCode());
    client.run("DROP TABLE IF EXISTS batched, twin");
    for (String table : List.of("batched", "twin")) {
      client.run(
          "CREATE TABLE %s (id INT PRIMARY KEY, code VARCHAR(4) UNIQUE, n INT)".formatted(table));
    }
    for (int round = 0; round < 5; round++) {
      List<String> rows = new ArrayList<>();
      long affected = 0;
      client.run("BEGIN");
      for (int row = 0; row < 30; row++) {
        String code = "'" + (random.nextBoolean() ? "c" : "C") + random.nextInt(40) + "'";
        rows.add(
            "(%d, %s, %d)"
                .formatted(
                    random.nextInt(40), random.nextInt(5) == 0 ? "NULL" : code, random.nextInt(3)));
        affected += client.run(template.formatted("twin", rows.getLast())).rows();
      }
      client.run("COMMIT");
      assertThat(client.run(template.formatted("batched", String.join(",", rows))).rows())
          .isEqualTo(affected);
      assertThat(client.rows("SELECT * FROM batched ORDER BY id"))
          .isEqualTo(client.rows("SELECT * FROM twin ORDER BY id"));
    }
  }

  /** The children are too many bytes to be locked at once, and are found by half of a key. */
  @ParameterizedTest
  @ValueSource(strings = {"TABLE", "ROWSTORE TABLE"})
  void cascadesReachEveryChildOnce(String type) throws SQLException {
    client.run("DROP TABLE IF EXISTS twig, bough");
    client.run("CREATE " + type + " bough (id INT PRIMARY KEY)");
    client.run(
        """
        CREATE %s twig (id INT PRIMARY KEY, bough INT, pad TEXT, KEY (bough, id),
          FOREIGN KEY (bough) REFERENCES bough (id) ON DELETE CASCADE ON UPDATE CASCADE)\
        """
            .formatted(type));
    client.load("LOAD DATA LOCAL INFILE 'f' INTO TABLE bough", lines(String::valueOf));
    String load =
        "LOAD DATA LOCAL INFILE 'f' INTO TABLE twig (id) SET pad = REPEAT('x', 800), bough = ";
    assertThatThrownBy(() -> client.load(load + "id + 1", lines(String::valueOf)))
        .hasMessageContaining("Cannot add or update a child row");
    client.load(load + "IF(id % 10 = 0, id, 5)", lines(String::valueOf));

    client.run("UPDATE bough SET id = id + 10");
    assertThat(client.row("SELECT COUNT(*), SUM(bough = IF(id % 10 = 0, id, 5) + 10) FROM twig"))
        .isEqualTo(ROWS + " " + ROWS);
    client.run("DELETE FROM bough WHERE id < 20");
    assertThat(client.row("SELECT COUNT(*) FROM twig")).isEqualTo(String.valueOf(ROWS / 10 - 1));
  }

  @Test
  void keysMoveOverEachOtherAlsoThroughASpoolFile() throws SQLException {
    client.run("CREATE TABLE moved (id INT PRIMARY KEY, code INT UNIQUE, pad TEXT)");
    client.load(
        "LOAD DATA LOCAL INFILE 'f' INTO TABLE moved (id) SET code = id, pad = REPEAT('x', 600)",
        lines(row -> String.valueOf(row)));
    assertThat(
            client.run("UPDATE moved SET id = id + 1, code = %d - code".formatted(ROWS - 1)).rows())
        .isEqualTo(ROWS);
    String check =
        "SELECT COUNT(*), MIN(id), SUM(id + code = %d), SUM(LENGTH(pad) = 600) FROM moved";
    String expected = "%d 1 %d %d".formatted(ROWS, ROWS, ROWS);
    assertThat(client.row(check.formatted(ROWS))).isEqualTo(expected);
    assertThatThrownBy(() -> client.run("UPDATE moved SET code = GREATEST(code, 1) + 1"))
        .hasMessage("Duplicate entry '2' for key 'code'");
    assertThat(client.row(check.formatted(ROWS))).isEqualTo(expected);
    assertThat(client.rows("SELECT id, pad FROM moved FOR UPDATE")).hasSize(ROWS);
    assertThat(client.run("DELETE FROM moved WHERE id % 4 > 0").rows()).isEqualTo(ROWS / 4 * 3);
    assertThat(client.run("INSERT IGNORE INTO moved SELECT id - 1, code + 1, '' FROM moved").rows())
        .isEqualTo(ROWS / 4);
  }

  @Test
  void aFileIsTakenInItsOrder() throws SQLException {
    String file = lines(row -> row % 7000 + "\t" + row + "\t" + "x".repeat(100));
    client.run("CREATE TABLE loaded (k INT PRIMARY KEY, line INT)");
    String load = "LOAD DATA LOCAL INFILE 'f' %s INTO TABLE loaded (k, line, @pad)";
    assertThat(client.load(load.formatted("IGNORE"), file).info())
        .isEqualTo("Records: 20000  Deleted: 0  Skipped: 13000  Warnings: 13000");
    assertThat(client.row("SELECT COUNT(*), MAX(line) FROM loaded")).isEqualTo("7000 6999");
    client.load(load.formatted("REPLACE"), file);
    assertThat(client.row("SELECT COUNT(*), MIN(line) FROM loaded")).isEqualTo("7000 13000");

    client.run("CREATE TABLE numbered (id INT AUTO_INCREMENT PRIMARY KEY, k INT, line INT)");
    client.load("LOAD DATA LOCAL INFILE 'f' INTO TABLE numbered (k, line, @pad)", file);
    assertThat(client.row("SELECT SUM(id = line + 1) FROM numbered")).isEqualTo("" + ROWS);
    client.run(
        "INSERT INTO loaded SELECT k, 0 FROM numbered ON DUPLICATE KEY UPDATE line = VALUES(line) - 1");
    assertThat(client.row("SELECT COUNT(*), MAX(line) FROM loaded")).isEqualTo("7000 -1");
  }

  private static String lines(IntFunction<String> line) {
    return IntStream.range(0, ROWS).mapToObj(line).collect(Collectors.joining("\n"));
  }
}
