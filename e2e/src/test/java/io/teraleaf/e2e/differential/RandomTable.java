package io.teraleaf.e2e.differential;

import io.teraleaf.e2e.harness.Dice;
import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A table {@code t} with an id and one column of each type, each with its own distribution. */
final class RandomTable {
  private static final int ROWS_PER_INSERT = 2000;
  private static final int SAMPLES = 24;

  private final List<Term> columns = new ArrayList<>();
  private final List<String> definitions = new ArrayList<>();
  private final List<List<String>> valuesByColumn = new ArrayList<>();
  private final int rows;
  private final int bufferedRows;
  private final String keys;
  private final String optimization;

  RandomTable(Dice dice, int rows) {
    this.rows = rows;
    Term id = Term.smallInteger("INT", 6);
    addColumn(dice, "id", id, IntStream.range(0, rows).mapToObj(Integer::toString).toList());
    for (ColumnType type : ColumnType.ALL) {
      String name = "c_" + type.term().sql().toLowerCase(Locale.ROOT).replaceAll("\\W+", "_");
      addColumn(dice, name.replaceAll("_$|_collate_utf8mb4", ""), type.term(), values(dice, type));
    }
    bufferedRows = dice.between(1, rows / 10);
    keys = ", SHARD KEY (" + keyColumns(dice) + "), SORT KEY (" + keyColumns(dice) + ")";
    optimization = dice.word("FLUSH", "FLUSH", "", "FULL");
  }

  List<Term> columns() {
    return columns;
  }

  void loadIntoReference(Connection connection) throws SQLException {
    create(connection, "");
    insert(connection, 0, rows);
  }

  /** Leaves most rows in several segments, and the last ones in the row buffer. */
  void loadIntoProduct(Connection connection) throws SQLException {
    create(connection, keys);
    insert(connection, 0, rows / 3);
    Sql.execute(connection, "OPTIMIZE TABLE t FLUSH");
    insert(connection, rows / 3, rows - bufferedRows);
    Sql.execute(connection, "OPTIMIZE TABLE t FLUSH", "OPTIMIZE TABLE t " + optimization);
    insert(connection, rows - bufferedRows, rows);
  }

  @Override
  public String toString() {
    return rows + " rows, " + bufferedRows + " of them buffered" + keys;
  }

  private void addColumn(Dice dice, String name, Term type, List<String> values) {
    List<String> present = values.stream().filter(value -> !value.equals("NULL")).toList();
    columns.add(type.as(name).withSamples(dice.several(SAMPLES, SAMPLES, () -> dice.of(present))));
    boolean nullable = present.size() < rows || dice.percent(50);
    definitions.add(name + " " + type.sql() + (nullable ? " NULL" : " NOT NULL"));
    valuesByColumn.add(values);
  }

  private List<String> values(Dice dice, ColumnType type) {
    int nullPercent = dice.of(List.of(0, 0, 0, 3, 3, 50, 99));
    int distinct = dice.of(List.of(1, 2, 4, 4, 13, 60, 250, 3000, rows, rows, rows));
    int longestRun = dice.of(List.of(1, 1, 1, 1, 200, rows / 2));
    Supplier<String> fresh = type.values().apply(dice, dice.percent(40));
    List<String> pool = dice.several(distinct, distinct, fresh);
    List<String> values = new ArrayList<>(List.of(pool.getFirst()));
    while (values.size() < rows) {
      int run = Math.min(dice.between(1, longestRun), rows - values.size());
      values.addAll(Collections.nCopies(run, dice.percent(nullPercent) ? "NULL" : dice.of(pool)));
    }
    return values;
  }

  private String keyColumns(Dice dice) {
    Supplier<String> column = () -> dice.percent(25) ? "id" : dice.of(columns).sql();
    return String.join(", ", new LinkedHashSet<>(dice.several(0, 2, column)));
  }

  private void create(Connection connection, String keyClauses) throws SQLException {
    Sql.execute(
        connection,
        "DROP TABLE IF EXISTS t",
        "CREATE TABLE t (" + String.join(", ", definitions) + keyClauses + ")");
  }

  private void insert(Connection connection, int from, int to) throws SQLException {
    for (int first = from; first < to; first += ROWS_PER_INSERT) {
      Sql.execute(
          connection,
          IntStream.range(first, Math.min(to, first + ROWS_PER_INSERT))
              .mapToObj(this::tuple)
              .collect(Collectors.joining(",", "INSERT INTO t VALUES ", "")));
    }
  }

  private String tuple(int row) {
    return valuesByColumn.stream()
        .map(values -> values.get(row))
        .collect(Collectors.joining(",", "(", ")"));
  }
}
