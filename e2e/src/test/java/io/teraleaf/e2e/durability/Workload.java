package io.teraleaf.e2e.durability;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.cluster.Cluster;
import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Status;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;

/** The bank and the ledger, worked on through several aggregators, and the checks of both. */
final class Workload {
  /** Leaves the nodes of a small machine time for their heartbeats. */
  private static final Duration PAUSE = Duration.ofMillis(100);

  private static final String TABLES =
      "SELECT CONCAT(table_schema, '.', table_name) FROM information_schema.tables WHERE table_type = 'BASE TABLE'";

  private final Bank bank = new Bank();
  private final Ledger ledger = new Ledger();
  private int clients;

  /** Small segments and buffers, so that flushes and merges are always under way. */
  static NodeCommand node(Path data) {
    return Installation.node(data).withFlag("--segment-rows", 2048).withFlag("--buffer-rows", 256);
  }

  static void create(Member aggregator) throws SQLException {
    try (Connection connection = aggregator.connect()) {
      Bank.create(connection);
      Ledger.create(connection);
    }
  }

  /** Each aggregator gets writers, and readers that must see what any other has acknowledged. */
  Traffic start(List<Member> aggregators) {
    Traffic traffic = new Traffic();
    for (Member aggregator : aggregators) {
      traffic.add(aggregator, "books", this::writeLedger, Seeds.random(clients++), PAUSE);
      traffic.add(aggregator, "bank", this::useBank, Seeds.random(clients++), PAUSE);
      traffic.add(
          aggregator,
          "books",
          (connection, _) -> ledger.verify(connection),
          Seeds.random(),
          PAUSE.multipliedBy(5));
      traffic.add(
          aggregator,
          "bank",
          (connection, _) -> bank.audit(connection),
          Seeds.random(),
          PAUSE.multipliedBy(5));
    }
    return traffic;
  }

  private void writeLedger(Connection connection, Random random) throws SQLException {
    switch (random.nextInt(40)) {
      case 0 -> ledger.load(connection, random.nextInt(100, 10_000));
      case 1 -> Sql.execute(connection, "OPTIMIZE TABLE ledger FLUSH");
      case 2, 3, 4, 5, 6, 7, 8, 9 -> ledger.insertInTransaction(connection, random.nextInt(1, 10));
      default -> ledger.insert(connection, random.nextBoolean() ? 1 : random.nextInt(2, 30));
    }
  }

  private void useBank(Connection connection, Random random) throws SQLException {
    switch (random.nextInt(20)) {
      case 0 -> bank.reshuffle(connection, random);
      case 1 -> bank.maintain(connection, random);
      case 2, 3 -> bank.move(connection, random);
      case 4, 5, 6 -> bank.claim(connection);
      case 7, 8, 9, 10 -> bank.increment(connection, random);
      default -> bank.transfer(connection, random);
    }
  }

  /** With nothing under way: checks what is stored against what the clients were told. */
  void settle(Member aggregator) throws SQLException {
    try (Connection connection = aggregator.connect("bank")) {
      bank.settle(connection);
      connection.setCatalog("books");
      ledger.settle(connection);
    }
  }

  /** With nothing under way: reads every copy, by having each leaf hand over, and compares them. */
  void assertCopiesAgree(Cluster cluster) throws SQLException {
    try (Connection connection = cluster.connect()) {
      Set<Status.Copy> unread = new HashSet<>(Status.read(connection).copies());
      Map<String, List<List<String>>> first = read(connection, unread);
      for (Member leaf : cluster.leaves()) {
        if (!unread.isEmpty()) {
          Sql.execute(connection, "HAND OVER LEAF '" + leaf.address() + "'");
          try {
            assertThat(read(connection, unread))
                .as("the copies that took over from %s", leaf)
                .isEqualTo(first);
          } finally {
            Sql.execute(connection, "RESUME LEAF '" + leaf.address() + "'");
          }
        }
      }
      assertThat(unread).as("copies that never took over").isEmpty();
    }
  }

  /** Strikes out the copies that gave the answers. */
  private static Map<String, List<List<String>>> read(
      Connection connection, Set<Status.Copy> unread) throws SQLException {
    Map<String, List<List<String>>> contents = new TreeMap<>();
    Set<Status.Copy> primaries;
    do {
      primaries = Status.read(connection).primaries();
      for (List<String> row : Sql.rows(connection, TABLES)) {
        String table = row.getFirst();
        String query =
            table.equals("books.ledger") ? Ledger.totalsOf(table) : "SELECT * FROM " + table;
        contents.put(table, Sql.rows(connection, query + " ORDER BY 1"));
      }
    } while (!primaries.equals(Status.read(connection).primaries()));
    assertThat(contents).containsKeys("books.ledger", "bank.accounts_rows");
    unread.removeAll(primaries);
    return contents;
  }
}
