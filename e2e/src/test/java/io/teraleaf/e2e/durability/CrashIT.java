package io.teraleaf.e2e.durability;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.jdbc.Step;
import io.teraleaf.e2e.workload.Ledger;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** SIGKILL at random moments of inserts, loads, flushes, merges and recovery. */
class CrashIT {

  private static final int MAX_DELAY_MILLIS = 800;

  private final Ledger ledger = new Ledger();

  private final List<Step> steps =
      List.of(
          (connection, random) ->
              ledger.insert(connection, random.nextBoolean() ? 1 : random.nextInt(2, 300)),
          (connection, random) -> ledger.insertInTransaction(connection, random.nextInt(1, 50)),
          (connection, random) -> ledger.load(connection, random.nextInt(100, 40_000)),
          (connection, random) ->
              Sql.execute(
                  connection,
                  "OPTIMIZE TABLE ledger " + List.of("FLUSH", "", "FULL").get(random.nextInt(3))),
          (connection, _) -> ledger.verify(connection));

  @ParameterizedTest
  @EnumSource
  void noAcknowledgedRowIsLostAndNoStatementIsHalfKept(Deployment.Shape shape, @TempDir Path folder)
      throws Exception {
    try (Deployment database =
        Deployment.start(
            shape,
            folder,
            node -> node.withFlag("--segment-rows", 8192).withFlag("--buffer-rows", 2048))) {
      try (Connection connection = database.connect()) {
        Ledger.create(connection);
      }
      new Crashes(database, "books", steps, MAX_DELAY_MILLIS).run(CrashIT.class, ledger::settle);
    }
  }
}
