package io.teraleaf.e2e.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.jdbc.Sql;
import java.io.ByteArrayInputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table whose every row follows from its write's number and its position in that write, and a
 * record of which writes were sent, acknowledged, refused, revised and deleted. Threads may share
 * it.
 */
public final class Ledger {
  private static final long NEVER = Long.MAX_VALUE;

  /** Orders acknowledgements and the starts of checks. */
  private final AtomicLong clock = new AtomicLong();

  private final AtomicInteger lastWrite = new AtomicInteger();
  private final NavigableMap<Integer, Write> writes = new ConcurrentSkipListMap<>();

  /** A delete that may have committed has covered the writes up to this one. */
  private volatile int expiringUpTo;

  private interface Statements {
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

  /** Each time is the clock's when that came to be known. */
  private static final class Write {
    final int number;
    final int rows;
    final long amounts;
    final long noteLengths;
    final String lastNote;
    final AtomicLong storedAt = new AtomicLong(NEVER);
    final AtomicBoolean revising = new AtomicBoolean();
    volatile long revisedAt = NEVER;
    volatile long goneAt = NEVER;
    volatile @Nullable String refusal;

    Write(List<Row> lines) {
      number = lines.getFirst().write();
      rows = lines.size();
      amounts = lines.stream().mapToLong(Row::amount).sum();
      noteLengths = lines.stream().mapToLong(row -> row.note().length()).sum();
      lastNote = lines.stream().map(Row::note).max(Comparator.naturalOrder()).orElseThrow();
    }

    boolean isLive() {
      return storedAt.get() != NEVER && goneAt == NEVER;
    }

    List<String> totals(boolean revised) {
      return List.of(
          "" + number,
          "" + rows,
          "" + (long) rows * (rows - 1) / 2,
          "" + (revised ? amounts + rows : amounts),
          "" + noteLengths,
          lastNote);
    }
  }

  public static void create(Connection connection) throws SQLException {
    create(connection, "books", 4);
  }

  public static void create(Connection connection, String database, int partitions)
      throws SQLException {
    Sql.execute(
        connection,
        "CREATE DATABASE " + database + " PARTITIONS " + partitions,
        "USE " + database,
        "CREATE TABLE ledger (write_id INT, line INT, amount BIGINT, note VARCHAR(20),"
            + " SHARD KEY (write_id, line), SORT KEY (amount))");
  }

  static String totalsOf(String table) {
    return "SELECT write_id, COUNT(*), SUM(line), SUM(amount), SUM(LENGTH(note)), MAX(note) FROM "
        + table
        + " GROUP BY write_id";
  }

  /** The number of the newest write. They count from 1. */
  public int lastWrite() {
    return lastWrite.get();
  }

  /** The rows of all writes that are known to have been stored, also those deleted since. */
  public long storedRows() {
    return writes.values().stream()
        .filter(write -> write.storedAt.get() != NEVER)
        .mapToLong(write -> write.rows)
        .sum();
  }

  public void insert(Connection connection, int rowCount) throws SQLException {
    List<Row> rows = newRows(rowCount);
    send(rows, () -> Sql.execute(connection, insertStatement(rows)));
  }

  /** One write made of two statements. */
  public void insertInTransaction(Connection connection, int rowsEach) throws SQLException {
    List<Row> rows = newRows(2 * rowsEach);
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

  public void load(Connection connection, int rowCount) throws SQLException {
    List<Row> rows = newRows(rowCount);
    String csv =
        rows.stream()
            .map(row ->
                row.write() + "," + row.line() + "," + row.amount() + "," + row.note() + "\n")
            .collect(Collectors.joining());
    send(
        rows,
        () -> Sql.loadCsv(connection, "ledger", new ByteArrayInputStream(csv.getBytes(UTF_8))));
  }

  /** Adds 1 to the amounts of a write, if that is stored and has not been revised before. */
  public void revise(Connection connection, Random random) throws SQLException {
    Write write = writes.get(random.nextInt(expiringUpTo, lastWrite.get() + 1));
    if (write == null || !write.isLive() || write.revising.getAndSet(true)) {
      return;
    }
    try {
      Sql.execute(
          connection, "UPDATE ledger SET amount = amount + 1 WHERE write_id = " + write.number);
    } catch (SQLException e) {
      write.revising.set(Failure.of(e) == Failure.OUTCOME_UNKNOWN);
      throw e;
    }
    write.revisedAt = clock.incrementAndGet();
  }

  /** Deletes the oldest writes, so that at most these rows stay. Only one thread may do so. */
  public void expire(Connection connection, long keptRows) throws SQLException {
    List<Write> old = new ArrayList<>();
    long rows = 0;
    for (Write write : writes.reversed().values()) {
      if (write.isLive()) {
        rows += write.rows;
        if (rows > keptRows) {
          old.add(write);
        }
      }
    }
    if (old.isEmpty()) {
      return;
    }
    int before = expiringUpTo;
    int newest = old.getFirst().number;
    expiringUpTo = Math.max(before, newest);
    try {
      Sql.execute(connection, "DELETE FROM ledger WHERE write_id <= " + newest);
    } catch (SQLException e) {
      if (Failure.of(e) == Failure.ROLLED_BACK) {
        expiringUpTo = before;
      }
      throw e;
    }
    long now = clock.incrementAndGet();
    old.forEach(write -> write.goneAt = now);
  }

  private void send(List<Row> rows, Statements statements) throws SQLException {
    Write write = new Write(rows);
    writes.put(write.number, write);
    try {
      statements.run();
    } catch (SQLException e) {
      if (Failure.of(e) == Failure.ROLLED_BACK) {
        write.refusal = e.getErrorCode() + " " + e.getMessage();
      }
      throw e;
    }
    write.storedAt.compareAndSet(NEVER, clock.incrementAndGet());
  }

  /**
   * The table holds whole writes only: all that were acknowledged or seen, with their revisions,
   * and none that were refused or deleted. Gives their numbers.
   */
  public Set<Integer> verify(Connection connection) throws SQLException {
    long began = clock.incrementAndGet();
    Set<Integer> present = new HashSet<>();
    for (List<String> totals : Sql.rows(connection, totalsOf("ledger"))) {
      Write write = requireNonNull(writes.get(Integer.valueOf(totals.getFirst())), "Never sent");
      boolean revised =
          write.revisedAt < began || (write.revising.get() && totals.equals(write.totals(true)));
      assertThat(totals).as("totals of write %d", write.number).isEqualTo(write.totals(revised));
      assertThat(write.refusal).as("the refusal of stored write %d", write.number).isNull();
      assertThat(write.goneAt < began).as("write %d is back", write.number).isFalse();
      write.storedAt.compareAndSet(NEVER, clock.incrementAndGet());
      present.add(write.number);
    }
    assertThat(
            writes.tailMap(expiringUpTo, false).values().stream()
                .filter(write -> write.storedAt.get() < began && !present.contains(write.number))
                .map(write -> write.number))
        .as("committed writes that are missing")
        .isEmpty();
    return present;
  }

  /** With no write under way: those that are absent now must never appear. */
  public void settle(Connection connection) throws SQLException {
    Set<Integer> present = verify(connection);
    long now = clock.incrementAndGet();
    long rows = 0;
    for (Write write : writes.values()) {
      if (present.contains(write.number)) {
        rows += write.rows;
      } else {
        write.goneAt = now;
      }
    }
    assertThat(Sql.value(connection, "SELECT COUNT(*) FROM ledger")).isEqualTo("" + rows);
  }

  private List<Row> newRows(int rowCount) {
    int write = lastWrite.incrementAndGet();
    return IntStream.range(0, rowCount).mapToObj(line -> new Row(write, line)).toList();
  }

  private static String insertStatement(List<Row> rows) {
    return rows.stream()
        .map(row ->
            "(" + row.write() + "," + row.line() + "," + row.amount() + ",'" + row.note() + "')")
        .collect(Collectors.joining(",", "INSERT INTO ledger VALUES ", ""));
  }
}
