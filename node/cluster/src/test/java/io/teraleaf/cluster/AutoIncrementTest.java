package io.teraleaf.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.cluster.catalog.Role;
import io.teraleaf.cluster.sequence.Sequence;
import io.teraleaf.core.schema.ColumnDefault;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.schema.TableSchema;
import io.teraleaf.core.type.SqlType;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** One table's counter, as three aggregators use it. */
class AutoIncrementTest {
  @Test
  void valuesRiseAcrossAggregatorsAndLeaders() {
    try (SimulatedCluster cluster =
        new SimulatedCluster(1, Role.AGGREGATOR, 3, 1, SimulatedCluster.QUICK)) {
      cluster.createDatabase("d", 1);
      ColumnSchema id =
          new ColumnSchema("id", SqlType.BIGINT, false, new ColumnDefault.None(), true, false, "");
      cluster
          .aggregator()
          .createTable(new TableSchema(0, "d", "t", List.of(id), List.of(), List.of(), ""), false);
      TableSchema table = cluster.aggregator().catalog().requireTable("d", "t");
      List<Sequence> sequences =
          cluster.nodes.stream()
              .limit(3)
              .map(node -> node.aggregator().sequences().of(table))
              .toList();
      assertThat(sequences).map(sequence -> sequence.take(2)).containsExactly(1L, 3L, 5L);
      sequences.get(1).advanceTo(50);
      assertThat(sequences.get(2).last()).isEqualTo(50);

      SimulatedNode first = cluster.leader();
      first.node().handOver(Duration.ofSeconds(20));
      SimulatedNode second = cluster.leader();
      assertThat(second).isNotSameAs(first);
      Sequence survivor = first.aggregator().sequences().of(table);
      assertThat(survivor.take(1)).as("a handover leaves no gap").isEqualTo(51);

      second.kill();
      assertThat(survivor.take(1)).isGreaterThan(51);
    }
  }
}
