package io.teraleaf.e2e.durability;

import io.teraleaf.e2e.cluster.Member;
import io.teraleaf.e2e.cluster.Traffic;
import io.teraleaf.e2e.harness.Installation;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import io.teraleaf.e2e.workload.Bank;
import io.teraleaf.e2e.workload.Ledger;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** The bank and the ledger, worked on through several aggregators, and the checks of both. */
final class Workload {
  /** Leaves the nodes of a small machine time for their heartbeats. */
  private static final Duration PAUSE = Duration.ofMillis(100);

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
      traffic.add(aggregator, "bank", bank::use, Seeds.random(clients++), PAUSE);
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

  /** With nothing under way: checks what is stored against what the clients were told. */
  void settle(Member aggregator) throws SQLException {
    try (Connection connection = aggregator.connect("bank")) {
      bank.settle(connection);
      connection.setCatalog("books");
      ledger.settle(connection);
    }
  }
}
