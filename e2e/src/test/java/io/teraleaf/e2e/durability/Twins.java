package io.teraleaf.e2e.durability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table with partial indexes and an unindexed twin, of each table type. Threads may share it. */
final class Twins {
  private static final int IDS = 3000;
  private static final int DEADLOCK = 1213;
  private static final int INTERRUPTED = 1317;
  private static final List<String> TYPES = List.of("columns", "rows");
  private static final List<String> INDEXES = List.of("by_a", "by_b", "by_s");

  /** Each index's latest conditions, which queries repeat or tighten so that they imply them. */
  private final Map<String, String> conditions = new ConcurrentHashMap<>();

  private final Set<String> waysSeen = ConcurrentHashMap.newKeySet();

  static void create(Connection connection) throws SQLException {
    Sql.execute(connection, "CREATE DATABASE twins PARTITIONS 2", "USE twins");
    String columns = " (id INT PRIMARY KEY, t INT, a INT, b INT NOT NULL, s VARCHAR(8)";
    for (String type : TYPES) {
      String create = type.equals("rows") ? "CREATE ROWSTORE TABLE " : "CREATE TABLE ";
      Sql.execute(
          connection,
          create
              + type
              + "_indexed"
              + columns
              + ", KEY by_a (a) WHERE t < 50, KEY by_b (b) USING HASH WHERE id < 1000, KEY by_s (s, a) WHERE t IS NULL)",
          create + type + "_plain" + columns + ")");
    }
  }

  /** Changes both twins in one transaction. */
  void write(Connection connection, Random random) throws SQLException {
    int id = random.nextInt(IDS);
    String range = " WHERE id BETWEEN " + id + " AND " + (id + random.nextInt(20));
    String statement =
        switch (random.nextInt(5)) {
          case 0 -> "DELETE FROM %s" + range;
          case 1 -> "UPDATE %s SET t = " + number(random, 100) + range;
          case 2 -> "UPDATE %s SET a = " + number(random, 30) + ", t = 99 - t" + range;
          default ->
              IntStream.range(id, id + random.nextInt(1, 150))
                  .mapToObj(each ->
                      "(%d, %s, %s, %d, %s)"
                          .formatted(
                              each,
                              number(random, 100),
                              number(random, 30),
                              random.nextInt(30),
                              text(random)))
                  .collect(Collectors.joining(", ", "REPLACE INTO %s VALUES ", ""));
        };
    String type = pick(random, TYPES);
    try {
      Sql.execute(
          connection,
          "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ",
          "START TRANSACTION WITH CONSISTENT SNAPSHOT");
      Sql.execute(
          connection, statement.formatted(type + "_plain"), statement.formatted(type + "_indexed"));
      compare(connection, random, type);
      Sql.execute(connection, "COMMIT");
    } catch (SQLException e) {
      tolerate(e, DEADLOCK);
    }
  }

  /** Widens, narrows and slides an index: at once, or deferred and then on some leaf or none. */
  void alter(Connection connection, Random random) throws SQLException {
    String index = pick(random, INDEXES) + " ON " + pick(random, TYPES) + "_indexed";
    String condition = random.nextInt(8) == 0 ? "TRUE" : condition(random, 2);
    conditions.put(index, condition);
    boolean deferred = random.nextBoolean();
    Sql.execute(connection, "SET index_build_cpu_percent = " + pick(random, List.of(100, 100, 5)));
    try {
      Sql.execute(
          connection,
          "ALTER INDEX " + index + " WHERE " + condition + (deferred ? " DEFERRED" : ""));
      if (deferred && random.nextBoolean()) {
        List<String> leaf = pick(random, Sql.rows(connection, "SHOW LEAVES"));
        Sql.execute(
            connection, "BUILD INDEX " + index + " LEAF '" + leaf.get(0) + ":" + leaf.get(1) + "'");
      }
    } catch (SQLException e) {
      tolerate(e, INTERRUPTED);
    }
    for (int left = 10; left > 0; left--) {
      read(connection, random);
    }
  }

  /** Leaves a build half finished, if one is under way. */
  void cancel(Connection connection) throws SQLException {
    for (List<String> found :
        Sql.rows(
            connection,
            "SELECT id FROM information_schema.processlist WHERE info LIKE 'ALTER INDEX%' AND RAND() < 0.1")) {
      Sql.execute(connection, "KILL QUERY " + found.getFirst());
    }
  }

  void maintain(Connection connection, Random random) throws SQLException {
    Sql.execute(
        connection,
        "OPTIMIZE TABLE columns_indexed" + pick(random, List.of(" FLUSH", " FLUSH", "", " FULL")));
    for (int left = 20; left > 0; left--) {
      read(connection, random);
    }
  }

  /** A KILL QUERY that was meant for the statement before may hit a read. */
  void read(Connection connection, Random random) throws SQLException {
    try {
      Sql.execute(
          connection, "ROLLBACK", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "BEGIN");
      compare(connection, random, pick(random, TYPES));
      Sql.execute(connection, "COMMIT");
    } catch (SQLException e) {
      tolerate(e, INTERRUPTED);
      Sql.execute(connection, "ROLLBACK");
    }
  }

  /** With nothing under way: once built, an index has just the rows of its target, in each copy. */
  void settle(Connection connection) throws SQLException {
    Random random = Seeds.random(conditions.hashCode());
    for (int left = 50; left > 0; left--) {
      read(connection, random);
    }
    String copies =
        Sql.value(
            connection,
            "SELECT replicas FROM information_schema.database_redundancy WHERE database_name = 'twins'");
    for (String type : TYPES) {
      for (String index : INDEXES) {
        Sql.execute(connection, "BUILD INDEX " + index + " ON " + type + "_indexed");
        String listed =
            " FROM information_schema.index_coverage WHERE table_name = '"
                + type
                + "_indexed' AND index_name = '"
                + index
                + "'";
        String target = Sql.value(connection, "SELECT target" + listed);
        String wanted =
            Sql.value(
                connection,
                "SELECT COUNT(*) * " + copies + " FROM " + type + "_plain WHERE " + target);
        await()
            .atMost(Duration.ofMinutes(1))
            .untilAsserted(() ->
                assertThat(
                        Sql.rows(
                            connection, "SELECT SUM(rows_covered), SUM(rows_pending)" + listed))
                    .as("%s", target)
                    .containsExactly(List.of(wanted, "0")));
      }
    }
  }

  Set<String> waysSeen() {
    return waysSeen;
  }

  private void compare(Connection connection, Random random, String type) throws SQLException {
    int which = random.nextInt(INDEXES.size());
    int value = random.nextInt(30);
    String key =
        List.of(
                pick(random, List.of("a = " + value, "a BETWEEN " + value + " AND " + (value + 2))),
                "b IN (" + value + ", 3)",
                "s = " + text(random))
            .get(which);
    String inside =
        "("
            + conditions.getOrDefault(INDEXES.get(which) + " ON " + type + "_indexed", "t < 50")
            + ")";
    String where =
        pick(
            random,
            List.of(
                key,
                inside,
                key + " AND " + inside,
                key + " AND " + condition(random, 1),
                key + " AND " + inside + " AND " + condition(random, 0)));
    String query =
        pick(
            random,
            List.of(
                "SELECT * FROM %s WHERE %s ORDER BY id",
                "SELECT COUNT(*), SUM(id), MIN(a), MAX(a) FROM %s WHERE %s"));
    String indexed = query.formatted(type + "_indexed", where);
    assertThat(Sql.rows(connection, indexed))
        .as("%s", indexed)
        .isEqualTo(Sql.rows(connection, query.formatted(type + "_plain", where)));
    String plan = Sql.rows(connection, "EXPLAIN " + indexed).toString();
    Stream.of("implied=", "rows outside it")
        .filter(plan::contains)
        .forEach(way -> waysSeen.add(type + " " + way));
  }

  private static String condition(Random random, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      return pick(random, List.of("", "", "NOT "))
          + "("
          + condition(random, depth - 1)
          + pick(random, List.of(" AND ", " OR "))
          + condition(random, depth - 1)
          + ")";
    }
    int t = random.nextInt(100);
    return pick(
        random,
        List.of(
            "t < " + t,
            "t >= " + t,
            "t BETWEEN " + t + " AND " + (t + 30),
            "t IS NULL",
            "id <= " + random.nextInt(IDS),
            "id > " + random.nextInt(IDS),
            "a IN (1, 2, " + number(random, 30) + ")",
            "MOD(t, 3) = 1",
            "s > " + text(random),
            "t + a < " + t,
            "t <> " + t + ".5"));
  }

  private static String number(Random random, int bound) {
    return random.nextInt(10) == 0 ? "NULL" : "" + random.nextInt(bound);
  }

  private static String text(Random random) {
    return random.nextInt(10) == 0
        ? "NULL"
        : "'" + pick(random, List.of("k", "K")) + random.nextInt(20) + "'";
  }

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static void tolerate(SQLException failure, int code) throws SQLException {
    if (failure.getErrorCode() != code) {
      throw failure;
    }
  }
}
