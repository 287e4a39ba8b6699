package io.teraleaf.server;

import static io.teraleaf.server.Jdbc.execute;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.teraleaf.cluster.backup.BackupSettings;
import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.server.node.Node;
import io.teraleaf.storage.StorageOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** ALTER TABLE beside writers and readers on two aggregators, and what outlasts it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OnlineAlterTest {
  private static final int ROWS = 600;
  private static final int WRITERS = 3;
  private static final int OUT_OF_RANGE = 1264;

  /** Every other one copies the rows. */
  private static final List<String> ALTERATIONS =
      List.of(
          "ADD extra VARCHAR(5) NOT NULL DEFAULT 'x' FIRST",
          "MODIFY hits DECIMAL(20,1) NOT NULL, LOCK = NONE",
          "DROP pad, MODIFY extra VARCHAR(9) NOT NULL DEFAULT 'y' AFTER code",
          "MODIFY hits INT NOT NULL AFTER id");

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private TestCluster cluster;
  private Node second;
  private Connection main;

  @BeforeAll
  void start(@TempDir Path folder) throws IOException, SQLException {
    BackupSettings backups = BackupSettings.under(Files.createDirectory(folder.resolve("backups")));
    cluster = new TestCluster(folder, 2, StorageOptions.DEFAULT.withRows(200, 50), backups);
    second = cluster.start("second", Role.AGGREGATOR);
    main = cluster.connect();
    execute(main, "CREATE DATABASE test PARTITIONS 2 REPLICAS 2");
    execute(main, "USE test");
  }

  @AfterAll
  void stop() throws SQLException {
    main.close();
    cluster.close();
    threads.close();
  }

  @ParameterizedTest
  @Order(1)
  @CsvSource(
      delimiter = '|',
      value = {
        "''        | keyed   | , PRIMARY KEY (id), UNIQUE (code)",
        "ROWSTORE  | rowwise | , PRIMARY KEY (id), KEY (code)",
        "''        | keyless | ''",
        "REFERENCE | copied  | , PRIMARY KEY (id)"
      })
  void noWriteIsLostAndNoStatementFails(String type, String table, String keys) throws Exception {
    execute(
        main,
        "CREATE %s TABLE %s (id INT, pad INT, code INT, hits INT NOT NULL %s)"
            .formatted(type, table, keys));
    execute(
        main,
        IntStream.range(0, ROWS)
            .mapToObj(id -> "(%d, 0, %d, 0)".formatted(id, id))
            .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", "")));
    Map<Integer, Integer> model = new ConcurrentSkipListMap<>();
    IntStream.range(0, ROWS).forEach(id -> model.put(id, 0));
    AtomicBoolean stop = new AtomicBoolean();
    AtomicInteger commits = new AtomicInteger();
    List<Future<Integer>> writers =
        IntStream.range(0, WRITERS)
            .mapToObj(writer -> threads.submit(() -> write(writer, table, model, stop, commits)))
            .toList();
    try {
      for (String alteration : ALTERATIONS) {
        int seen = commits.get();
        await().until(() -> commits.get() > seen || writers.stream().anyMatch(Future::isDone));
        execute(main, "ALTER TABLE " + table + " " + alteration);
      }
      assertThatThrownBy(() -> execute(main, "ALTER TABLE " + table + " MODIFY code TINYINT"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getErrorCode()).isEqualTo(OUT_OF_RANGE));
      execute(main, "ALTER TABLE " + table + " DROP extra, ADD tag CHAR(1) DEFAULT 't' FIRST");
    } finally {
      stop.set(true);
    }
    for (Future<Integer> writer : writers) {
      writer.get();
    }
    assertThat(rows("SELECT id, hits FROM " + table + " WHERE tag = 't' AND code = id ORDER BY id"))
        .isEqualTo(
            model.entrySet().stream().map(row -> row.getKey() + " " + row.getValue()).toList());
  }

  /** Each writer has rows of its own, and reads back what it has written. */
  private int write(
      int writer,
      String table,
      Map<Integer, Integer> model,
      AtomicBoolean stop,
      AtomicInteger commits)
      throws SQLException {
    Random random = new Random(writer);
    try (Connection connection = cluster.connectTo(writer == 0 ? cluster.aggregator() : second)) {
      execute(connection, "USE test");
      connection.setAutoCommit(writer == 1);
      while (!stop.get()) {
        int id = random.nextInt(ROWS / WRITERS) * WRITERS + writer;
        String change;
        if (!model.containsKey(id)) {
          change = "INSERT INTO %s (id, code, hits) VALUES (%2$d, %2$d, 0)";
          model.put(id, 0);
        } else if (random.nextBoolean()) {
          change = "DELETE FROM %s WHERE id = %d";
          model.remove(id);
        } else {
          change = "UPDATE %s SET hits = hits + 1 WHERE id = %d";
          model.merge(id, 1, Integer::sum);
        }
        execute(connection, change.formatted(table, id));
        if (writer != 1) {
          connection.commit();
        }
        commits.incrementAndGet();
        assertThat(
                Jdbc.rows(
                    connection,
                    "SELECT CAST(hits AS SIGNED) FROM %s WHERE id = %d".formatted(table, id)))
            .isEqualTo(Stream.ofNullable(model.get(id)).map(String::valueOf).toList());
      }
    }
    return writer;
  }

  @Test
  @Order(1)
  void statementsOnOneTableTakeTurnsAndAKilledOneLeavesNothing() throws Exception {
    execute(main, "CREATE TABLE raced (id INT PRIMARY KEY, a INT)");
    execute(main, "INSERT INTO raced VALUES (1, 1)");
    try (Connection killed = cluster.connectTo(second);
        Connection other = cluster.connectTo(second)) {
      String id = Jdbc.rows(killed, "SELECT CONNECTION_ID()").getFirst();
      execute(main, "BEGIN");
      execute(main, "UPDATE raced SET a = 2");
      Future<Object> doomed = start(killed, "ALTER TABLE test.raced DROP a, ADD KEY first (id)");
      await().until(() -> rows("SHOW INDEX FROM raced").size() == 2);
      execute(other, "KILL QUERY " + id);
      assertThatThrownBy(doomed::get).hasMessageContaining("interrupted");
      List<Future<Object>> racing =
          List.of(
              start(killed, "ALTER TABLE test.raced ADD b INT DEFAULT 3 FIRST"),
              start(other, "ALTER TABLE test.raced MODIFY a CHAR(1), ADD c INT DEFAULT 4"));
      execute(main, "CREATE UNIQUE INDEX by_a ON raced (a)");
      for (Future<Object> statement : racing) {
        statement.get();
      }
    }
    assertThat(rows("SELECT * FROM raced")).containsExactly("3 1 2 4");
    assertThat(rows("SHOW INDEX FROM raced WHERE Key_name <> 'PRIMARY'"))
        .singleElement()
        .asString()
        .startsWith("raced 0 by_a 1 a ");
  }

  private Future<Object> start(Connection connection, String sql) {
    return threads.submit(() -> {
      execute(connection, sql);
      return sql;
    });
  }

  @Test
  @Order(2)
  void rowsOfEveryAgeAreInBackupsAndOnFollowers() throws SQLException {
    execute(main, "CREATE DATABASE kept PARTITIONS 2 REPLICAS 2");
    execute(main, "USE kept");
    List<String> expected = List.of("old 1 1", "old 2 2", "new 3 5000000000");
    for (String type : List.of("COLUMNSTORE", "ROWSTORE")) {
      for (String sql :
          List.of(
              "CREATE %s TABLE %1$s (id INT PRIMARY KEY, gone TEXT, n INT, KEY (n))",
              "INSERT INTO %s VALUES (1, 'a', 1)",
              "OPTIMIZE TABLE %s FLUSH",
              "INSERT INTO %s VALUES (2, 'b', 2)",
              "ALTER TABLE %s DROP gone, ADD age CHAR(3) DEFAULT 'old' FIRST, MODIFY n BIGINT",
              "INSERT INTO %s VALUES ('new', 3, 5000000000)")) {
        execute(main, sql.formatted(type));
      }
    }
    execute(main, "BACKUP DATABASE kept TO 'altered'");
    execute(main, "RESTORE DATABASE kept AS restored FROM 'altered'");
    for (int leaf = 0; leaf < 2; leaf++) {
      cluster.restartLeaf(leaf);
      for (String table :
          List.of(
              "kept.COLUMNSTORE", "kept.ROWSTORE", "restored.COLUMNSTORE", "restored.ROWSTORE")) {
        assertThat(rows("SELECT * FROM " + table + " ORDER BY id")).as(table).isEqualTo(expected);
      }
    }
  }

  private List<String> rows(String sql) throws SQLException {
    return Jdbc.rows(main, sql);
  }
}
