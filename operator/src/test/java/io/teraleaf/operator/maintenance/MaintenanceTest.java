package io.teraleaf.operator.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.teraleaf.crds.maintenance.LeafProgress;
import io.teraleaf.crds.maintenance.LeafProgress.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a run does to its table, and in which order. */
class MaintenanceTest {
  static final String ADVANCE = "advance: {column: at, lag: 1h, timeZone: UTC}";

  private final Rig rig = new Rig(ADVANCE);

  @Test
  void setsOneBoundaryAndBuildsLeafByLeaf() {
    rig.set("cpuPercent: 25").reconcile();
    rig.now = rig.now.plusSeconds(600);
    rig.finish("boundary");
    rig.finish("leaf-0");
    assertThat(rig.running).containsOnlyKeys("leaf-1");
    assertThat(rig.status().leaves())
        .containsExactly(
            new LeafProgress("leaf-0", State.DONE, 0L),
            new LeafProgress("leaf-1", State.STARTED, 100L),
            new LeafProgress("leaf-2", State.PENDING, 100L));

    assertThat(rig.runToEnd()).isEqualTo("Completed");
    assertThat(rig.status().boundary()).isEqualTo("2026-01-05T11:00:00Z");
    assertThat(rig.status().lastSuccessTime()).isEqualTo("2026-01-05T12:10:00Z");
    assertThat(rig.statements)
        .containsExactly(
            "SET time_zone = 'SYSTEM', date_order = 'NONE'",
            "ALTER INDEX `by_price` ON `market`.`trade` WHERE side = 'buy' AND `at` < '2026-01-05 11:00:00' DEFERRED",
            "SET index_build_cpu_percent = 25",
            "BUILD INDEX `by_price` ON `market`.`trade` LEAF 'leaf-0.nodes:3307'",
            "SET index_build_cpu_percent = 25",
            "BUILD INDEX `by_price` ON `market`.`trade` LEAF 'leaf-1.nodes:3307'",
            "SET index_build_cpu_percent = 25",
            "BUILD INDEX `by_price` ON `market`.`trade` LEAF 'leaf-2.nodes:3307'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          column: at, retain: 30d, timeZone: UTC   | SYSTEM      | `at` >= '2025-12-06 11:00:00' AND `at` < '2026-01-05 11:00:00'
          column: AT, timeZone: Asia/Tokyo         | Europe/Oslo | `AT` < '2026-01-05 20:00:00'
          column: seen, timeZone: Asia/Tokyo       | Europe/Oslo | `seen` < '2026-01-05 12:00:00'
          column: day, timeZone: Pacific/Auckland  | SYSTEM      | `day` < '2026-01-06'
          """)
  void writesTheBoundaryAsTheColumnMeansIt(String advance, String indexZone, String condition) {
    rig.indexZone = indexZone;
    assertThat(rig.set("indexes: [BY_SIDE], advance: {lag: 1h, " + advance + "}").runToEnd())
        .isEqualTo("Completed");
    assertThat(rig.conditions)
        .containsEntry("by_side", condition)
        .containsEntry("by_price", "side = 'buy' AND at < '2020-01-01'");
    assertThat(rig.statements.getFirst()).startsWith("SET time_zone = '" + indexZone + "'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          rebuild: true                     | REBUILD INDEX `by_price` ON `market`.`trade`
          rebuild: true, indexes: [PRIMARY] | REBUILD INDEX `PRIMARY` ON `market`.`trade`
          optimize: Flush                   | OPTIMIZE TABLE `market`.`trade` FLUSH
          optimize: Merge                   | OPTIMIZE TABLE `market`.`trade`
          optimize: Full                    | OPTIMIZE TABLE `market`.`trade` FULL
          """)
  void rebuildsOrOptimizesLeafByLeaf(String work, String statement) {
    Rig other = new Rig(work);
    assertThat(other.runToEnd()).isEqualTo("Completed");
    assertThat(other.statements)
        .filteredOn(sql -> !sql.startsWith("SET"))
        .isEqualTo(
            other.leaves.stream()
                .map(leaf -> statement + " LEAF '" + leaf + ".nodes:3307'")
                .toList());
  }

  @Test
  void keepsAsManyLeavesAtWorkAsItMay() {
    rig.set("leavesAtATime: 2").reconcile();
    rig.finish("boundary");
    assertThat(rig.running).containsOnlyKeys("leaf-0", "leaf-1");
    rig.finish("leaf-1");
    assertThat(rig.running).containsOnlyKeys("leaf-0", "leaf-2");
  }

  @Test
  void aNewOperatorGoesOnWithTheSameLeafAndBoundary() {
    rig.building.add("leaf-1");
    rig.reconcile();
    rig.finish("boundary");
    assertThat(rig.running).as("the leaf that builds anyway").containsOnlyKeys("leaf-1");
    rig.building.clear();
    rig.running.clear();

    rig.at("2026-01-05T15:00:00Z");
    assertThat(rig.running).containsOnlyKeys("leaf-1");
    assertThat(rig.runToEnd()).isEqualTo("Completed");
    assertThat(rig.statements)
        .filteredOn(sql -> sql.startsWith("ALTER"))
        .singleElement()
        .asString()
        .contains("11:00:00");
  }

  @Test
  void waitsForALeafThatRestartsWithoutCountingIt() {
    rig.reconcile();
    rig.finish("boundary");
    rig.finish("leaf-0");
    rig.offline.add("leaf-1");
    assertThat(rig.fail("leaf-1", 1429)).isEqualTo("ClusterDegraded");
    assertThat(rig.pause()).isEqualTo("ClusterDegraded");
    rig.offline.clear();
    rig.pause();
    assertThat(rig.running).containsOnlyKeys("leaf-1");
    assertThat(rig.runToEnd()).isEqualTo("Completed");
    assertThat(rig.status().lastRun().failures()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          conditions: []  | conditions: [{type: Degraded, status: 'True'}]    | ClusterDegraded
          conditions: []  | conditions: [{type: Progressing, status: 'True'}] | ClusterChanging
          {generation: 1} | {generation: 2}                                   | ClusterChanging
          spec: {}        | spec: {paused: true}                              | ClusterPaused
          """)
  void stopsWhileTheClusterIsNotSettled(String settled, String unsettled, String reason) {
    rig.reconcile();
    rig.finish("boundary");
    String before = rig.clusterYaml;
    rig.clusterYaml = before.replace(settled, unsettled);
    assertThat(rig.reconcile()).isEqualTo(reason);
    assertThat(rig.running).isEmpty();
    rig.clusterYaml = before;
    assertThat(rig.runToEnd()).isEqualTo("Completed");
  }

  @Test
  void aLeafThatWasGivenRowsHasAnotherTurnAndANewOneHasItsFirst() {
    rig.reconcile();
    rig.finish("boundary");
    rig.finish("leaf-0");
    rig.pending.add("by_price@leaf-0");
    rig.leaves.set(2, "leaf-3");
    rig.pending.remove("by_price@leaf-2");
    assertThat(rig.runToEnd()).isEqualTo("Running");
    assertThat(rig.status().leaves())
        .extracting(LeafProgress::name, LeafProgress::state)
        .containsExactly(
            tuple("leaf-0", State.PENDING),
            tuple("leaf-1", State.DONE),
            tuple("leaf-3", State.DONE));
    assertThat(rig.runToEnd()).isEqualTo("Completed");
    assertThat(rig.comments).isEmpty();
  }

  @Test
  void leavesAnIndexAloneWhileSomeoneAltersIt() {
    rig.comments.put("by_price", "being altered");
    rig.reconcile();
    assertThat(rig.running).isEmpty();
    assertThat(rig.decision.verdict().message())
        .isEqualTo("Index 'by_price' is being altered by another statement");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          database: 'x`; DROP DATABASE y'                      | UnknownDatabase | x`; DROP DATABASE y
          table: Trade                                         | UnknownTable    | Trade
          indexes: [by_price, by_prise]                        | UnknownIndex    | by_prise
          indexes: [primary]                                   | UniqueIndex     | PRIMARY
          advance: {column: when, lag: 1h, timeZone: UTC}      | UnknownColumn   | when
          advance: {column: side, lag: 1h, timeZone: UTC}      | WrongColumnType | side
          advance: {column: at, lag: 1h, timeZone: Oslo}       | UnknownTimeZone | Oslo
          schedule: '0 25 * * *'                               | InvalidSchedule | 0 25 * * *
          schedule: '0 2 * * *', table: later                  | UnknownTable    | later
          """)
  void aWrongNameIsNamedAndChangesNothing(String fields, String reason, String name) {
    assertThat(rig.set(fields).runToEnd()).isEqualTo(reason);
    assertThat(rig.decision.verdict().succeeded()).contains(false);
    assertThat(rig.decision.verdict().message()).contains("'" + name + "'");
    assertThat(rig.statements).isEmpty();
  }

  @Test
  void startsOnceTheTableHasAPartialIndex() {
    String condition = rig.conditions.remove("by_price");
    assertThat(rig.runToEnd()).isEqualTo("NoPartialIndex");
    rig.conditions.put("by_price", condition);
    assertThat(rig.runToEnd()).isEqualTo("Completed");
  }
}
