package io.teraleaf.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Random trees of joins, over tables that are placed in every way, agree with nested loops. */
class RandomJoinsTest {
  private static final int QUERIES = 150;
  private static final int MAX_TABLES = 4;
  private static final List<String> COLUMNS = List.of("id", "a", "b");
  private static final List<String> TABLES =
      List.of(
          "TABLE t0 (id INT, a INT, b BIGINT, SHARD KEY (a), KEY (b))",
          "TABLE t1 (id INT, a BIGINT UNSIGNED, b INT, SHARD KEY (a), SORT KEY (b))",
          "TABLE t2 (id INT, a INT, b DECIMAL(20,0), SHARD KEY (b, a))",
          "TABLE t3 (id INT, a INT, b INT)",
          "ROWSTORE TABLE t4 (id INT PRIMARY KEY, a INT, b INT, KEY (a) USING HASH)",
          "REFERENCE TABLE t5 (id INT PRIMARY KEY, a INT, b INT)");

  /** Rows have a cell for each column of each table of the query, null outside {@code tables}. */
  private record Joined(String sql, List<Integer> tables, List<Long[]> rows) {}

  private record Condition(String sql, Predicate<Long[]> holds) {
    Condition and(Condition other) {
      return new Condition(sql + " AND " + other.sql, holds.and(other.holds));
    }
  }

  private final List<List<Long[]>> contents = new ArrayList<>();
  private Random random = new Random(0);
  private int aliases;

  @ParameterizedTest
  @CsvSource({"1, 0", "2, 2"})
  void agreeWithNestedLoops(long seed, int leaves, @MemoryDir Path folder) throws SQLException {
    random = new Random(seed);
    try (TestCluster cluster = TestCluster.withLeaves(folder, leaves);
        Connection connection = cluster.connect();
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE joins PARTITIONS 4");
      statement.execute("USE joins");
      for (String table : TABLES) {
        fill(statement, table);
      }
      int rowsCompared = 0;
      for (int query = 0; query < QUERIES; query++) {
        rowsCompared += check(statement);
      }
      assertThat(rowsCompared).isGreaterThan(10 * QUERIES);
    }
  }

  private void fill(Statement statement, String definition) throws SQLException {
    String name = "t" + contents.size();
    statement.execute("CREATE " + definition);
    List<Long[]> rows = new ArrayList<>();
    for (long id = 0; id < 12; id++) {
      rows.add(new Long[] {id, randomCell(), randomCell()});
      statement.execute(
          "INSERT INTO %s VALUES (%s)".formatted(name, text(Stream.of(rows.getLast()))));
      if (id == 8) {
        statement.execute("OPTIMIZE TABLE " + name + " FLUSH");
      }
    }
    contents.add(rows);
  }

  private Long randomCell() {
    return random.nextInt(6) == 0 ? null : Long.valueOf(randomValue());
  }

  /** One far value keeps some sets of keys from being dense. */
  private long randomValue() {
    return random.nextInt(12) == 0 ? 1_000_000 : random.nextInt(5);
  }

  private int check(Statement statement) throws SQLException {
    aliases = 0;
    Joined from = tree(2 + random.nextInt(MAX_TABLES - 1));
    Condition where =
        random.nextBoolean()
            ? new Condition("TRUE", _ -> true)
            : condition(from.tables, from.tables);
    List<Integer> selected =
        from.tables.stream().map(table -> cell(List.of(table), random.nextInt(3))).toList();
    String sql =
        "SELECT %s FROM %s WHERE %s"
            .formatted(text(selected.stream().map(RandomJoinsTest::name)), from.sql, where.sql);
    List<String> expected =
        from.rows.stream()
            .filter(where.holds)
            .map(row -> text(selected.stream().map(cell -> row[cell])))
            .sorted()
            .toList();
    assertThat(answer(statement, sql)).as(sql).isEqualTo(expected);
    String count = "SELECT COUNT(*) FROM %s WHERE %s".formatted(from.sql, where.sql);
    assertThat(answer(statement, count)).as(count).containsExactly(String.valueOf(expected.size()));
    return expected.size();
  }

  private static List<String> answer(Statement statement, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<String> cells = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          cells.add(result.getString(column));
        }
        rows.add(text(cells.stream()));
      }
    }
    return rows.stream().sorted().toList();
  }

  private Joined tree(int size) {
    if (size == 1) {
      return table();
    }
    int leftSize = 1 + random.nextInt(size - 1);
    Joined left = tree(leftSize);
    Joined right = tree(size - leftSize);
    Condition on = condition(left.tables, right.tables);
    while (random.nextInt(4) == 0) {
      on = on.and(condition(left.tables, right.tables));
    }
    String kind = List.of("INNER", "LEFT", "RIGHT").get(random.nextInt(3));
    return new Joined(
        "(%s %s JOIN %s ON %s)".formatted(left.sql, kind, right.sql, on.sql),
        Stream.concat(left.tables.stream(), right.tables.stream()).toList(),
        kind.equals("RIGHT")
            ? loops(right, left, on, true)
            : loops(left, right, on, kind.equals("LEFT")));
  }

  private Joined table() {
    int table = random.nextInt(TABLES.size());
    int alias = aliases++;
    List<Long[]> rows = new ArrayList<>();
    for (Long[] stored : contents.get(table)) {
      rows.add(new Long[MAX_TABLES * stored.length]);
      System.arraycopy(stored, 0, rows.getLast(), alias * stored.length, stored.length);
    }
    return random.nextInt(8) == 0
        ? new Joined(
            "(SELECT * FROM t%d ORDER BY id LIMIT 6) x%d".formatted(table, alias),
            List.of(alias),
            rows.subList(0, 6))
        : new Joined("t%d x%d".formatted(table, alias), List.of(alias), rows);
  }

  private static List<Long[]> loops(Joined outer, Joined inner, Condition on, boolean preserves) {
    List<Long[]> rows = new ArrayList<>();
    for (Long[] row : outer.rows) {
      int before = rows.size();
      for (Long[] other : inner.rows) {
        Long[] pair = new Long[row.length];
        Arrays.setAll(pair, cell -> row[cell] == null ? other[cell] : row[cell]);
        if (on.holds.test(pair)) {
          rows.add(pair);
        }
      }
      if (preserves && rows.size() == before) {
        rows.add(row);
      }
    }
    return rows;
  }

  private Condition condition(List<Integer> left, List<Integer> right) {
    int x = cell(left, 1 + random.nextInt(2));
    int y = cell(right, random.nextInt(3));
    int either = random.nextBoolean() ? x : y;
    Long value = randomValue();
    return switch (random.nextInt(14)) {
      case 0 -> new Condition(name(either) + " IS NULL", row -> row[either] == null);
      case 1, 2 -> new Condition(name(either) + " = " + value, row -> value.equals(row[either]));
      case 3 -> new Condition(name(x) + " <=> " + name(y), row -> Objects.equals(row[x], row[y]));
      case 4 ->
          new Condition(
              name(x) + " < " + name(y),
              row -> row[x] != null && row[y] != null && row[x] < row[y]);
      case 5 ->
          new Condition(
              "COALESCE(%s, %d) = %s".formatted(name(x), value, name(y)),
              row -> Objects.requireNonNullElse(row[x], value).equals(row[y]));
      case 6 -> {
        Condition first = condition(left, right);
        Condition second = condition(left, right);
        yield new Condition(
            "(" + first.sql + " OR " + second.sql + ")", first.holds.or(second.holds));
      }
      default ->
          new Condition(name(x) + " = " + name(y), row -> row[x] != null && row[x].equals(row[y]));
    };
  }

  private int cell(List<Integer> tables, int column) {
    return tables.get(random.nextInt(tables.size())) * COLUMNS.size() + column;
  }

  private static String name(int cell) {
    return "x" + cell / COLUMNS.size() + "." + COLUMNS.get(cell % COLUMNS.size());
  }

  private static String text(Stream<?> cells) {
    return cells.map(String::valueOf).collect(Collectors.joining(", "));
  }
}
