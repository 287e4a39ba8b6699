package io.teraleaf.server.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.server.TestCluster;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The counts, ids and info lines that MySQL gives. */
class RepliesTest {
  private static TestCluster cluster;

  @BeforeAll
  static void start(@TempDir Path folder) {
    cluster = TestCluster.single(folder);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void anUpdateCountsMatchedAndChangedRows() throws SQLException {
    try (Client changed = new Client(cluster);
        Client found = new Client(cluster, true)) {
      changed.run("CREATE TABLE counted (id INT PRIMARY KEY, n INT)");
      changed.run("INSERT INTO counted VALUES (1, 1), (2, 2), (3, 3)");
      String info = "Rows matched: 3  Changed: 2  Warnings: 0";
      assertThat(changed.run("UPDATE counted SET n = 1")).isEqualTo(new Client.Reply(2, 0, info));
      assertThat(found.run("UPDATE counted SET n = id")).isEqualTo(new Client.Reply(3, 0, info));
      String same = "INSERT INTO counted VALUES (1, 5) ON DUPLICATE KEY UPDATE n = 1";
      assertThat(changed.run(same).rows()).isZero();
      assertThat(found.run(same).rows()).isOne();
    }
  }

  @Test
  void insertsCountDuplicatesAndCarryIds() throws SQLException {
    try (Client client = new Client(cluster)) {
      client.run("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, k INT UNIQUE, n INT)");
      assertThat(client.run("INSERT INTO t (k) VALUES (1), (2)"))
          .isEqualTo(new Client.Reply(2, 1, "Records: 2  Duplicates: 0  Warnings: 0"));
      assertThat(client.run("INSERT IGNORE INTO t (k) VALUES (1), (3)"))
          .isEqualTo(new Client.Reply(1, 3, "Records: 2  Duplicates: 1  Warnings: 1"));
      assertThat(client.run("INSERT IGNORE INTO t (k) VALUES (1)"))
          .isEqualTo(new Client.Reply(0, 0, ""));
      assertThat(client.run("INSERT INTO t (id, k) VALUES (50, 4)"))
          .isEqualTo(new Client.Reply(1, 50, ""));
      assertThat(client.run("REPLACE INTO t (k) VALUES (4), (5)"))
          .isEqualTo(new Client.Reply(3, 51, "Records: 2  Duplicates: 1  Warnings: 0"));
      assertThat(client.run("INSERT INTO t (k) VALUES (2) ON DUPLICATE KEY UPDATE n = 1"))
          .isEqualTo(new Client.Reply(2, 2, ""));
      assertThat(
              client.run(
                  "INSERT INTO t (k) VALUES (3) ON DUPLICATE KEY UPDATE id = LAST_INSERT_ID(id)"))
          .isEqualTo(new Client.Reply(0, 3, ""));
      String load = "LOAD DATA LOCAL INFILE 'f' %s INTO TABLE t (k)";
      assertThat(client.load(load.formatted("IGNORE"), "1\n6\n").info())
          .isEqualTo("Records: 2  Deleted: 0  Skipped: 1  Warnings: 1");
      assertThat(client.load(load.formatted("REPLACE"), "1\n7\n").info())
          .isEqualTo("Records: 2  Deleted: 1  Skipped: 0  Warnings: 0");
    }
  }

  @Test
  void idsGoOnWithoutAGapAfterARestart() throws SQLException {
    try (Client client = new Client(cluster)) {
      client.run("CREATE TABLE kept (id INT AUTO_INCREMENT PRIMARY KEY)");
      client.run("INSERT INTO kept VALUES (), (), ()");
      client.run("DELETE FROM kept");
    }
    cluster.restart();
    try (Client client = new Client(cluster)) {
      assertThat(client.run("INSERT INTO kept VALUES ()").insertId()).isEqualTo(4);
    }
  }
}
