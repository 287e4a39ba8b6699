package io.teraleaf.e2e.bench.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.workload.Bank;
import io.teraleaf.e2e.workload.Ledger;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** The clients of the soak. They delete as many rows as they add, so the live data is steady. */
final class Load {
  static final String INDEX = "by_note ON books.ledger";

  /** Few enough rows that it seeks. */
  static final String SEEK =
      "SELECT write_id, line, amount FROM books.ledger WHERE note IN ('note7', 'note4321') ORDER BY 1, 2";

  /** Divides evenly among three leaves and among four. */
  private static final int PARTITIONS = 6;

  private static final int LOADS_PER_TABLE = 50;

  private final Bank bank = new Bank();
  private final Ledger ledger = new Ledger();
  private final long rows;
  private final int loadRows;

  Load(Connection connection, long rows) throws SQLException {
    this.rows = rows;
    loadRows = Math.toIntExact(rows / LOADS_PER_TABLE);
    Bank.create(connection);
    Ledger.create(connection, "books", PARTITIONS);
    Sql.execute(connection, "CREATE INDEX by_note ON ledger (note) WHERE write_id < 20");
    for (int load = 0; load < LOADS_PER_TABLE; load++) {
      ledger.load(connection, loadRows);
    }
  }

  Ledger ledger() {
    return ledger;
  }

  /** Writers rest for the pause after each step, and readers for a multiple of it. */
  Traffic start(List<Member> aggregators, Duration pause, Random seeds) {
    Traffic traffic = new Traffic();
    Supplier<Random> random = () -> new Random(seeds.nextLong());
    for (Member aggregator : aggregators) {
      traffic.add(aggregator, "books", this::writeLedger, random.get(), pause);
      traffic.add(aggregator, "bank", bank::use, random.get(), pause);
      traffic.add(
          aggregator,
          "books",
          (_, dice) -> visit(aggregator, dice),
          random.get(),
          pause.multipliedBy(10));
    }
    traffic.add(
        aggregators.getFirst(),
        "books",
        (connection, _) -> ledger.expire(connection, rows),
        random.get(),
        pause.multipliedBy(25));
    return traffic;
  }

  private void writeLedger(Connection connection, Random random) throws SQLException {
    int choice = random.nextInt(100);
    if (choice < 2) {
      ledger.load(connection, random.nextInt(1, loadRows + 1));
    } else if (choice < 12) {
      ledger.revise(connection, random);
    } else if (choice < 30) {
      ledger.insertInTransaction(connection, random.nextInt(1, 10));
    } else {
      ledger.insert(connection, random.nextBoolean() ? 1 : random.nextInt(2, 30));
    }
  }

  /** Reads on a connection of its own, so that what a session leaves behind would add up. */
  private void visit(Member aggregator, Random random) throws SQLException {
    int choice = random.nextInt(3);
    try (Connection connection = aggregator.connect(choice == 0 ? "bank" : "books")) {
      switch (choice) {
        case 0 -> bank.audit(connection);
        case 1 -> ledger.verify(connection);
        default -> checkTopTen(connection);
      }
    }
  }

  /** In one snapshot, a scan's top ten must agree with seeks through the partial index. */
  private static void checkTopTen(Connection connection) throws SQLException {
    Sql.execute(connection, "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ", "BEGIN");
    List<List<String>> top =
        Sql.rows(
            connection,
            "SELECT note, COUNT(*), SUM(amount) FROM ledger GROUP BY note ORDER BY 3 DESC LIMIT 10");
    assertThat(top).hasSize(10);
    for (List<String> totals : List.of(top.getFirst(), top.getLast())) {
      assertThat(
              Sql.rows(
                  connection,
                  "SELECT MIN(note), COUNT(*), SUM(amount) FROM ledger WHERE note = "
                      + Sql.quote(totals.getFirst())))
          .containsExactly(totals);
    }
    // The transaction is left open, for the end of the session to clean up.
  }

  /** With nothing under way: checks what is stored against what the clients were told. */
  void settle(Member aggregator) throws SQLException {
    try (Connection connection = aggregator.connect("bank")) {
      bank.settle(connection);
      connection.setCatalog("books");
      ledger.settle(connection);
      checkTopTen(connection);
    }
  }
}
