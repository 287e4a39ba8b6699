package io.teraleaf.e2e.durability;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.jdbc.Sql;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table whose every row follows from its write's number and its position in that write, and a
 * record of which writes were sent, acknowledged and refused. Threads may share it.
 */
final class Ledger {

  private final AtomicInteger lastWrite = new AtomicInteger();
  private final Map<Integer, List<String>> totalsOfSent = new ConcurrentHashMap<>();
  private final Set<Integer> committed = ConcurrentHashMap.newKeySet();

  private final Map<Integer, String> refusals = new ConcurrentHashMap<>();

  private interface Write {
    void run() throws SQLException;
  }

  private record Row(int write, int line) {
    long amount() {
      return (write * 7919L + line * 104_729L) % 1_000_003;
    }

    String note() {
      return "note" + amount() % 5000;
    }
  }

  static void create(Connection connection) throws SQLException {
    create(connection, "books");
  }

  static void create(Connection connection, String database) throws SQLException {
    Sql.execute(
        connection,
        "CREATE DATABASE " + database + " PARTITIONS 4",
        "USE " + database,
        "CREATE TABLE ledger (write_id INT, line INT, amount BIGINT, note VARCHAR(20),"
            + " SHARD KEY (write_id, line), SORT KEY (amount))");
  }

  static String totalsOf(String table) {
    return "SELECT write_id, COUNT(*), SUM(line), SUM(amount), SUM(LENGTH(note)), MAX(note) FROM "
        + table
        + " GROUP BY write_id";
  }

  void insert(Connection connection, int rowCount) throws SQLException {
    List<Row> rows = newWrite(rowCount);
    send(rows, () -> Sql.execute(connection, insertStatement(rows)));
  }

  /** One write made of two statements. */
  void insertInTransaction(Connection connection, int rowsEach) throws SQLException {
    List<Row> rows = newWrite(2 * rowsEach);
    send(
        rows,
        () ->
            Sql.execute(
                connection,
                "BEGIN",
                insertStatement(rows.subList(0, rowsEach)),
                insertStatement(rows.subList(rowsEach, rows.size())),
                "COMMIT"));
  }

  void load(Connection connection, int rowCount) throws SQLException {
    List<Row> rows = newWrite(rowCount);
    String csv =
        rows.stream()
            .map(row ->
                row.write() + "," + row.line() + "," + row.amount() + "," + row.note() + "\n")
            .collect(Collectors.joining());
    send(
        rows,
        () -> Sql.loadCsv(connection, "ledger", new ByteArrayInputStream(csv.getBytes(UTF_8))));
  }

  private void send(List<Row> rows, Write write) throws SQLException {
    int number = rows.getFirst().write();
    try {
      write.run();
    } catch (SQLException e) {
      if (Failure.of(e) == Failure.ROLLED_BACK) {
        refusals.put(number, e.getErrorCode() + " " + e.getMessage());
      }
      throw e;
    }
    committed.add(number);
  }

  /** The table holds whole writes only: all that were acknowledged or seen, and none refused. */
  Set<Integer> verify(Connection connection) throws SQLException {
    Set<Integer> lost = new TreeSet<>(committed);
    Set<Integer> present = new HashSet<>();
    for (List<String> totals : Sql.rows(connection, totalsOf("ledger"))) {
      int write = Integer.parseInt(totals.getFirst());
      assertThat(totals).as("totals of write %d", write).isEqualTo(totalsOfSent.get(write));
      assertThat(refusals.get(write)).as("the refusal of stored write %d", write).isNull();
      present.add(write);
    }
    lost.removeAll(present);
    assertThat(lost).as("committed writes that are missing").isEmpty();
    committed.addAll(present);
    return present;
  }

  /** With no write under way: those that are absent now must never appear. */
  void settle(Connection connection) throws SQLException {
    totalsOfSent.keySet().retainAll(verify(connection));
    long rows =
        totalsOfSent.values().stream().mapToLong(totals -> Long.parseLong(totals.get(1))).sum();
    assertThat(Sql.value(connection, "SELECT COUNT(*) FROM ledger")).isEqualTo("" + rows);
  }

  private List<Row> newWrite(int rowCount) {
    int write = lastWrite.incrementAndGet();
    List<Row> rows = IntStream.range(0, rowCount).mapToObj(line -> new Row(write, line)).toList();
    totalsOfSent.put(
        write,
        List.of(
            "" + write,
            "" + rowCount,
            "" + rows.stream().mapToLong(Row::line).sum(),
            "" + rows.stream().mapToLong(Row::amount).sum(),
            "" + rows.stream().mapToLong(row -> row.note().length()).sum(),
            rows.stream().map(Row::note).max(Comparator.naturalOrder()).orElseThrow()));
    return rows;
  }

  private static String insertStatement(List<Row> rows) {
    return rows.stream()
        .map(row ->
            "(" + row.write() + "," + row.line() + "," + row.amount() + ",'" + row.note() + "')")
        .collect(Collectors.joining(",", "INSERT INTO ledger VALUES ", ""));
  }
}
