package io.teraleaf.e2e.workload;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.jdbc.Failure;
import io.teraleaf.e2e.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Accounts in a columnstore and a rowstore, counters and claimed names, with what their clients
 * have been told. Threads may share it.
 */
public final class Bank {
  private static final int ACCOUNTS = 200;
  private static final int HOT_ACCOUNTS = 6;
  private static final long OPENING_BALANCE = 1000;
  private static final int DUPLICATE = 1062;
  private static final int DEADLOCK = 1213;
  private static final List<String> TYPES = List.of("columns", "rows");
  private static final String TOTAL = "" + 2 * ACCOUNTS * OPENING_BALANCE;

  private final AtomicLong nextId = new AtomicLong(ACCOUNTS);
  private final AtomicLong incrementsSent = new AtomicLong();
  private final AtomicLong incrementsKept = new AtomicLong();
  private final AtomicInteger contestedName = new AtomicInteger();
  private final Map<Integer, Long> winners = new ConcurrentHashMap<>();

  private final Set<Long> losers = ConcurrentHashMap.newKeySet();

  private record Account(String table, int number) {
    String where() {
      return " WHERE number = " + number;
    }
  }

  /** No unique key but the primary one contains the shard key. */
  public static void create(Connection connection) throws SQLException {
    Sql.execute(connection, "CREATE DATABASE bank PARTITIONS 4", "USE bank");
    for (String type : TYPES) {
      String create = type.equals("rows") ? "CREATE ROWSTORE TABLE " : "CREATE TABLE ";
      Sql.execute(
          connection,
          create
              + "accounts_"
              + type
              + " (id BIGINT PRIMARY KEY, number INT NOT NULL UNIQUE, balance BIGINT)",
          create + "counters_" + type + " (id INT PRIMARY KEY, n BIGINT)",
          create + "claims_" + type + " (id BIGINT PRIMARY KEY, name INT UNIQUE)",
          "INSERT INTO counters_" + type + " VALUES (0, 0)",
          IntStream.range(0, ACCOUNTS)
              .mapToObj(id -> "(" + id + "," + id + "," + OPENING_BALANCE + ")")
              .collect(Collectors.joining(",", "INSERT INTO accounts_" + type + " VALUES ", "")));
    }
  }

  /** One of the writes below, or some upkeep. */
  public void use(Connection connection, Random random) throws SQLException {
    switch (random.nextInt(20)) {
      case 0 -> reshuffle(connection, random);
      case 1 -> maintain(connection, random);
      case 2, 3 -> move(connection, random);
      case 4, 5, 6 -> claim(connection);
      case 7, 8, 9, 10 -> increment(connection, random);
      default -> transfer(connection, random);
    }
  }

  /** Each of the three ways would lose an update if its kind of protection failed. */
  public void transfer(Connection connection, Random random) throws SQLException {
    int way = random.nextInt(3);
    long amount = random.nextInt(1, 100);
    Sql.execute(
        connection,
        "SET TRANSACTION ISOLATION LEVEL " + (way == 0 ? "REPEATABLE READ" : "READ COMMITTED"),
        "BEGIN");
    try {
      for (long change : new long[] {-amount, amount}) {
        Account account = someAccount(random);
        String balance =
            way == 2
                ? "balance"
                : Sql.value(
                    connection,
                    "SELECT balance FROM "
                        + account.table()
                        + account.where()
                        + (way == 1 ? " FOR UPDATE" : ""));
        updateOne(
            connection,
            "UPDATE "
                + account.table()
                + " SET balance = "
                + balance
                + " + "
                + change
                + account.where());
        if (random.nextInt(10) == 0) {
          Sql.execute(
              connection,
              "SAVEPOINT s",
              "DELETE FROM " + account.table() + account.where(),
              "ROLLBACK TO s");
        }
      }
      Sql.execute(connection, random.nextInt(10) == 0 ? "ROLLBACK" : "COMMIT");
    } catch (SQLException e) {
      tolerate(e, DEADLOCK);
    }
  }

  /** Changes a shard key, which takes the row to another partition. */
  public void move(Connection connection, Random random) throws SQLException {
    Account account = someAccount(random);
    updateOne(
        connection,
        "UPDATE " + account.table() + " SET id = " + nextId.incrementAndGet() + account.where());
  }

  /** Rewrites many rows while others change them. */
  public void reshuffle(Connection connection, Random random) throws SQLException {
    try {
      Sql.execute(
          connection,
          "UPDATE accounts_"
              + someType(random)
              + " SET balance = balance + IF(number % 2 = 0, 3, -3) WHERE number >= 4");
    } catch (SQLException e) {
      tolerate(e, DEADLOCK);
    }
  }

  public void increment(Connection connection, Random random) throws SQLException {
    String table = "counters_" + someType(random);
    incrementsSent.incrementAndGet();
    try {
      Sql.execute(
          connection,
          random.nextBoolean()
              ? "UPDATE " + table + " SET n = n + 1 WHERE id = 0"
              : "INSERT INTO "
                  + table
                  + " VALUES ("
                  + incrementsSent.get() / 20
                  + ", 1) ON DUPLICATE KEY UPDATE n = n + 1");
    } catch (SQLException e) {
      if (Failure.of(e) == Failure.ROLLED_BACK) {
        incrementsSent.decrementAndGet();
      }
      throw e;
    }
    incrementsKept.incrementAndGet();
  }

  /** All claimants go for the same name until one of them is told that it is taken. */
  public void claim(Connection connection) throws SQLException {
    int name = contestedName.get();
    long id = nextId.incrementAndGet();
    try {
      Sql.execute(
          connection,
          "INSERT INTO claims_" + TYPES.get(name % 2) + " VALUES (" + id + ", " + name + ")");
      assertThat(winners.put(name, id)).as("the earlier winner of name %d", name).isNull();
    } catch (SQLException e) {
      if (Failure.of(e) == Failure.ROLLED_BACK) {
        losers.add(id);
      }
      tolerate(e, DUPLICATE);
      contestedName.compareAndSet(name, name + 1);
    }
  }

  public void maintain(Connection connection, Random random) throws SQLException {
    String table = List.of("accounts_", "counters_", "claims_").get(random.nextInt(3)) + "columns";
    Sql.execute(
        connection,
        "OPTIMIZE TABLE " + table + List.of(" FLUSH", "", " FULL").get(random.nextInt(3)));
  }

  /** Checks what must hold in every snapshot. */
  public void audit(Connection connection) throws SQLException {
    assertThat(
            Sql.rows(
                connection,
                "SELECT COUNT(*), SUM(c.balance + r.balance)"
                    + " FROM accounts_columns c JOIN accounts_rows r USING (number)"))
        .containsExactly(List.of("" + ACCOUNTS, TOTAL));
    Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "BEGIN");
    long total = 0;
    for (String type : TYPES) {
      total +=
          number(
              connection,
              "SELECT SUM(balance) FROM accounts_" + type + " WHERE number >= " + HOT_ACCOUNTS);
      for (int hot = 0; hot < HOT_ACCOUNTS; hot++) {
        total +=
            number(
                connection, "SELECT SUM(balance) FROM accounts_" + type + " WHERE number = " + hot);
      }
    }
    Sql.execute(connection, "COMMIT");
    assertThat("" + total).isEqualTo(TOTAL);
  }

  /** With nothing under way: checks all, and takes on the outcome of what a crash has cut off. */
  public void settle(Connection connection) throws SQLException {
    audit(connection);
    long increments =
        number(
            connection,
            "SELECT (SELECT SUM(n) FROM counters_columns) + (SELECT SUM(n) FROM counters_rows)");
    assertThat(increments).isBetween(incrementsKept.get(), incrementsSent.get());
    incrementsKept.set(increments);
    incrementsSent.set(increments);

    Map<Integer, Long> stored = new HashMap<>();
    for (String type : TYPES) {
      for (List<String> row : Sql.rows(connection, "SELECT name, id FROM claims_" + type)) {
        assertThat(stored.put(Integer.valueOf(row.get(0)), Long.valueOf(row.get(1))))
            .as("name %s twice", row)
            .isNull();
      }
    }
    assertThat(stored).containsAllEntriesOf(winners);
    assertThat(stored.values()).as("claims that were refused").noneMatch(losers::contains);
    assertThat(IntStream.range(0, contestedName.get()))
        .as("names refused as taken")
        .allMatch(stored::containsKey);
    winners.putAll(stored);
  }

  private static Account someAccount(Random random) {
    return new Account(
        "accounts_" + someType(random),
        random.nextInt(random.nextBoolean() ? HOT_ACCOUNTS : ACCOUNTS));
  }

  private static String someType(Random random) {
    return TYPES.get(random.nextInt(TYPES.size()));
  }

  private static void updateOne(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(sql)).as(sql).isOne();
    }
  }

  private static long number(Connection connection, String query) throws SQLException {
    return Long.parseLong(Sql.value(connection, query));
  }

  private static void tolerate(SQLException failure, int code) throws SQLException {
    if (failure.getErrorCode() != code) {
      throw failure;
    }
  }
}
