package io.teraleaf.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.index.IndexBuilds;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.IndexSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.execution.query.QueryContext;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Power loss at a seeded disk call of CREATE UNIQUE INDEX, or of the DROP INDEX after it. */
class IndexCrashTest {
  private static final int ROWS = 300;
  private static final Duration LOCK_WAIT = Duration.ofSeconds(20);
  private static final IndexSchema KEY =
      new IndexSchema(
          0, "id", IndexSchema.Kind.UNIQUE, true, List.of(0), IndexSchema.State.READY, "");

  @Test
  void afterACrashTheKeyIsWholeOrGone() {
    Set<Boolean> outcomes = new HashSet<>();
    long calls = Long.MAX_VALUE;
    for (long seed = 0; seed < Long.getLong("teraleaf.seeds", 24); seed++) {
      try (SimulatedCluster cluster = new SimulatedCluster(seed, Role.ALL, 0)) {
        SimulatedNode node = cluster.nodes.getFirst();
        TableSchema table = cluster.createTable(SimulatedCluster.DATABASE, "items", seed % 4 == 3);
        cluster.insert(table, 0, ROWS);
        long before = node.disk.calls();
        // The first seed runs to the end, and so measures the calls.
        if (seed > 0) {
          node.disk.crashAfter(new Random(Hashes.mix(seed)).nextLong(calls));
        }
        try (IndexBuilds builds = new IndexBuilds(cluster.aggregator());
            QueryContext context = cluster.newContext(false)) {
          builds.create(table, KEY, context, LOCK_WAIT, 100);
          if (seed % 2 == 0) {
            builds.drop(
                table,
                cluster.aggregator().catalog().newest(table).indexes().getFirst(),
                context,
                LOCK_WAIT);
          }
        } catch (SqlException e) {
          assertThat(node.disk.hasCrashed()).as("seed %d: %s", seed, e).isTrue();
        }
        calls = seed == 0 ? node.disk.calls() - before : calls;
        node.powerOff();
        node.start();
        outcomes.add(checkAfterRestart(cluster, table));
      }
    }
    assertThat(outcomes).containsExactlyInAnyOrder(true, false);
  }

  /** Tells whether the key was there. */
  private static boolean checkAfterRestart(SimulatedCluster cluster, TableSchema table) {
    try (IndexBuilds builds = new IndexBuilds(cluster.aggregator());
        QueryContext context = cluster.newContext(false)) {
      boolean survived = !cluster.aggregator().catalog().newest(table).indexes().isEmpty();
      if (!survived) {
        builds.create(table, KEY, context, LOCK_WAIT, 100);
      }
      TableSchema keyed = cluster.aggregator().catalog().newest(table);
      assertThat(keyed.indexes()).singleElement().matches(IndexSchema::isUnique);
      IndexSchema key = keyed.indexes().getFirst();
      assertThat(cluster.read(keyed.isLocal(key) ? keyed : keyed.keyTable(key)))
          .isEqualTo(SimulatedCluster.ids(0, ROWS));
      SimulatedCluster.assertFails(
          ErrorCode.DUPLICATE_KEY, "'17'", () -> cluster.insert(keyed, 17, 1));
      return survived;
    }
  }
}
