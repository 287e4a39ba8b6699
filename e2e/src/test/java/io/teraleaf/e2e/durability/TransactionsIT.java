package io.teraleaf.e2e.durability;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.jdbc.Step;
import io.teraleaf.e2e.workload.Bank;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Transfers, increments and racing inserts, among flushes, merges and SIGKILLs. */
class TransactionsIT {
  private static final int MAX_DELAY_MILLIS = 2500;

  private final Bank bank = new Bank();

  @ParameterizedTest
  @EnumSource
  void totalsHoldNoUpdateIsLostAndEachKeyHasOneWinner(Deployment.Shape shape, @TempDir Path folder)
      throws Exception {
    List<Step> steps = new ArrayList<>();
    for (int twin = 0; twin < 3; twin++) {
      Collections.addAll(
          steps, bank::transfer, bank::increment, (connection, _) -> bank.claim(connection));
    }
    Collections.addAll(
        steps,
        bank::move,
        bank::reshuffle,
        bank::maintain,
        (connection, _) -> bank.audit(connection));
    try (Deployment database =
        Deployment.start(
            shape,
            folder,
            node -> node.withFlag("--segment-rows", 64).withFlag("--buffer-rows", 32))) {
      try (Connection connection = database.connect()) {
        Bank.create(connection);
      }
      new Crashes(database, "bank", steps, MAX_DELAY_MILLIS)
          .run(TransactionsIT.class, bank::settle);
    }
  }
}
