package io.teraleaf.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.index.IndexBuilds;
import io.teraleaf.cluster.index.TableAlteration;
import io.teraleaf.cluster.transaction.Isolation;
import io.teraleaf.cluster.transaction.Transaction;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.sql.plan.Query;
import io.teraleaf.sql.statement.Statement;
import io.teraleaf.sql.statement.TableChange;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** An ALTER TABLE that copies its rows loses its power, or its aggregator. */
class AlterationCrashTest {
  private static final int ROWS = 200;

  @Test
  void afterACrashTheTableIsWholeUnderOneOfItsNames() {
    Set<String> outcomes = new HashSet<>();
    long calls = Long.MAX_VALUE;
    for (long seed = 0; seed < Long.getLong("teraleaf.seeds", 12); seed++) {
      try (SimulatedCluster cluster = new SimulatedCluster(seed, Role.ALL, 0)) {
        SimulatedNode node = cluster.nodes.getFirst();
        TableSchema table = cluster.createTable(SimulatedCluster.DATABASE, "old", seed % 2 == 0);
        cluster.insert(table, 0, ROWS);
        long before = node.disk.calls();
        // The first seed runs to the end, and so measures the calls.
        if (seed > 0) {
          node.disk.crashAfter(new Random(Hashes.mix(seed)).nextLong(calls));
        }
        try (IndexBuilds builds = new IndexBuilds(cluster.aggregator())) {
          copyAndRename(cluster, builds, table, () -> {});
        } catch (SqlException e) {
          assertThat(node.disk.hasCrashed()).as("seed %d: %s", seed, e).isTrue();
        }
        calls = seed == 0 ? node.disk.calls() - before : calls;
        node.powerOff();
        node.start();
        try (var _ = new IndexBuilds(cluster.aggregator())) {
          outcomes.add(assertWholeAndWritable(cluster).name());
        }
      }
    }
    assertThat(outcomes).containsExactlyInAnyOrder("old", "new");
  }

  @Test
  void aTableThawsWhenItsAggregatorIsLost() {
    try (SimulatedCluster cluster =
            new SimulatedCluster(1, Role.AGGREGATOR, 2, 1, SimulatedCluster.QUICK);
        var _ = new IndexBuilds(cluster.nodes.getFirst().aggregator());
        IndexBuilds doomed = new IndexBuilds(cluster.nodes.get(1).aggregator())) {
      TableSchema table = cluster.createTable(SimulatedCluster.DATABASE, "old", true);
      cluster.awaitHealthy();
      cluster.insert(table, 0, ROWS);
      Runnable whileFrozen =
          () -> {
            try (Transaction writer = cluster.aggregator().begin(Isolation.READ_COMMITTED, false)) {
              SimulatedCluster.assertFails(
                  ErrorCode.LOCK_WAIT_TIMEOUT,
                  "is being altered",
                  () -> writer.startStatement(Duration.ZERO).writing(table));
            }
            assertThat(cluster.read(table)).hasSize(ROWS);
            cluster.nodes.get(1).kill();
            cluster.nodes.get(1).close();
          };
      assertThatThrownBy(() -> copyAndRename(cluster, doomed, table, whileFrozen))
          .isInstanceOf(SqlException.class);
      assertThat(assertWholeAndWritable(cluster).name()).isEqualTo("old");
    }
  }

  private static TableSchema assertWholeAndWritable(SimulatedCluster cluster) {
    Supplier<Collection<TableSchema>> tables =
        () ->
            cluster
                .aggregator()
                .catalog()
                .requireDatabase(SimulatedCluster.DATABASE)
                .tables()
                .values();
    SimulatedCluster.awaitThat(
        () -> tables.get().size() == 1 && tables.get().iterator().next().evolution().log() == null);
    TableSchema table = tables.get().iterator().next();
    cluster.insert(table, ROWS, 1);
    assertThat(cluster.read(table)).isEqualTo(SimulatedCluster.ids(0, ROWS + 1));
    return table;
  }

  private static void copyAndRename(
      SimulatedCluster cluster, IndexBuilds builds, TableSchema table, Runnable whileFrozen) {
    TableSchema altered =
        table.withName(table.database(), "new").withEvolution(table.evolution().next());
    TableChange.Copy copy =
        new TableChange.Copy(
            altered, new Query(SimulatedCluster.scan(table), List.of()), List.of(0), List.of(0));
    TableChange change =
        new TableChange(
            table,
            altered,
            new TreeMap<>(),
            List.of(),
            copy,
            null,
            List.of(),
            _ -> List.of(),
            null);
    try (QueryContext context = cluster.newContext(false)) {
      builds
          .alteration(context, Duration.ofSeconds(20), 100)
          .run(
              new Statement.AlterTables(List.of(change), Map.of()),
              new Unwritten(cluster, whileFrozen));
    }
  }

  /** For a table that nobody writes to meanwhile. */
  private record Unwritten(SimulatedCluster cluster, Runnable whileFrozen)
      implements TableAlteration.Rows {
    @Override
    public void check(TableChange change) {}

    @Override
    public void copy(TableChange.Copy copy, TableSchema target) {
      cluster.insert(target, 0, ROWS);
    }

    @Override
    public long catchUp(TableChange change, TableSchema target, TableSchema log) {
      assertThat(cluster.read(log)).isEmpty();
      return 0;
    }

    @Override
    public void verify(TableChange change, TableSchema result) {
      whileFrozen.run();
    }

    @Override
    public long nextValue(TableChange change, TableChange.Counter counter) {
      throw new AssertionError("the table has no counter");
    }
  }
}
