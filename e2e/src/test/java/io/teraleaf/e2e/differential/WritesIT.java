package io.teraleaf.e2e.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.e2e.harness.Deployment;
import io.teraleaf.e2e.harness.Dice;
import io.teraleaf.e2e.harness.ReferenceServer;
import io.teraleaf.e2e.harness.Seeds;
import io.teraleaf.e2e.jdbc.Sql;
import io.teraleaf.e2e.node.NodeCommand;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Random sequences of writes, transactions and joins end as they do in MySQL. */
class WritesIT {
  private static final int SEQUENCES = Integer.getInteger("sequences", 4);
  private static final Integer ONLY_SEQUENCE = Integer.getInteger("sequence");
  private static final int STATEMENTS = 400;

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void everyStatementEndsAsInMySql(@TempDir Path folder) throws Exception {
    UnaryOperator<NodeCommand> settings =
        node -> node.withFlag("--segment-rows", 24).withFlag("--buffer-rows", 16);
    try (Connection reference = ReferenceServer.connect();
        Deployment one = Deployment.start(Deployment.Shape.ONE_PROCESS, folder, settings);
        Deployment two = Deployment.start(Deployment.Shape.TWO_LEAVES, folder, settings)) {
      for (int sequence = 0; sequence < SEQUENCES; sequence++) {
        if (ONLY_SEQUENCE == null || ONLY_SEQUENCE == sequence) {
          Deployment database = sequence % 2 == 0 ? one : two;
          try (Connection product = database.connect();
              Connection upkeep = database.connect()) {
            run(sequence, reference, product, upkeep);
          }
        }
      }
    }
  }

  private void run(int sequence, Connection reference, Connection product, Connection upkeep)
      throws SQLException {
    Dice dice = new Dice(Seeds.random(sequence));
    RandomWrites writes = new RandomWrites(dice);
    String isolation =
        "SET SESSION TRANSACTION ISOLATION LEVEL " + dice.word("READ COMMITTED", "REPEATABLE READ");
    Sql.execute(reference, "DROP DATABASE IF EXISTS d", "CREATE DATABASE d", "USE d", isolation);
    Sql.execute(
        product, "DROP DATABASE IF EXISTS d", "CREATE DATABASE d PARTITIONS 4", "USE d", isolation);
    StringBuilder context =
        new StringBuilder("Replay: " + Seeds.replay(getClass()) + " -Dsequence=" + sequence);
    for (String name : List.of("t", "u")) {
      RandomWrites.Definition table = writes.table(name);
      context.append('\n').append(table.forTeraleaf());
      Sql.execute(reference, table.forMySql());
      Sql.execute(product, table.forTeraleaf());
    }
    for (int number = 0; number < STATEMENTS; number++) {
      String sql = writes.next();
      String description = context + "\nStatement " + number + ": " + sql;
      assertThat(outcome(product, sql)).as("%s", description).isEqualTo(outcome(reference, sql));
      if (dice.percent(5)) {
        Sql.execute(
            upkeep, "OPTIMIZE TABLE d." + dice.word("t", "u") + dice.word(" FLUSH", "", " FULL"));
      }
      if (!sql.startsWith("SELECT")) {
        for (String all : List.of("SELECT * FROM t ORDER BY id", "SELECT * FROM u ORDER BY id")) {
          assertThat(outcome(product, all))
              .as("%s%nand then %s", description, all)
              .isEqualTo(outcome(reference, all));
        }
      }
    }
  }

  private static String outcome(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      return sql.startsWith("SELECT")
          ? Sql.rows(connection, sql).toString()
          : statement.executeUpdate(sql) + " rows";
    } catch (SQLException e) {
      return "error " + e.getErrorCode() + " " + e.getSQLState();
    }
  }
}
