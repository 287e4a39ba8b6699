package io.teraleaf.storage;

import static io.teraleaf.storage.TestNode.FOLDER;
import static io.teraleaf.storage.TestNode.SMALL;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.range;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.io.SimulatedDisk;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CrashTest {
  /** Replay a failure with {@code -Dseed=N}; search further with {@code -Dseeds=COUNT}. */
  static LongStream seeds() {
    Long seed = Long.getLong("seed");
    return seed != null ? LongStream.of(seed) : LongStream.range(0, Long.getLong("seeds", 40));
  }

  @ParameterizedTest(name = "-Dseed={0}")
  @MethodSource("seeds")
  void acknowledgedRowsSurviveAndTransactionsStayWhole(long seed) {
    new CrashSimulation(seed).run(12);
  }

  @Test
  void crashAtEveryCallOfFlushMergeCheckpointAndShutdownLosesNothing() {
    boolean crashed = true;
    for (int calls = 0; crashed; calls++) {
      try (TestNode node = new TestNode(SMALL, 64 << 20, calls)) {
        node.insert(SORTED, 0, 45);
        node.insert(SORTED, 45, 48);
        node.disk.crashAfter(calls);
        try {
          node.partition.releaseBefore(node.clock.next());
          node.partition.optimize(SORTED.id(), OptimizeMode.FULL);
          node.partition.close();
        } catch (SqlException e) {
          assertThat(e).hasMessageContaining("crashed");
        }
        crashed = node.disk.hasCrashed();
        node.losePower();
        assertThat(node.read(SORTED)).isEqualTo(range(0, 48));
        assertThat(node.files(".segment")).hasSize((int) node.stats(SORTED).segments());
      }
    }
  }

  @Test
  void recoveryMakesACheckpointDurableBeforeItDeletesTheOlderLog() {
    for (int seed = 0; seed < 40; seed++) {
      try (TestNode node = new TestNode(SMALL, 64 << 20, seed)) {
        node.insert(SORTED, 0, 3);
        SimulatedDisk disk = node.disk;
        disk.beforeEachCall((call, _) -> {
          if (call == SimulatedDisk.Call.RENAME) {
            disk.crashAfter(1);
          }
        });
        TestNode.assertFails(ErrorCode.STORAGE_FAILURE, node.partition::checkpoint);
        node.restart(disk.afterKill());
        node.losePower();
        assertThat(node.read(SORTED)).isEqualTo(range(0, 3));
      }
    }
  }

  @Test
  void crashWhileDroppingLeavesAllOfThePartitionOrNone() {
    boolean crashed = true;
    for (int step = 0; crashed; step++) {
      try (TestNode node = new TestNode(SMALL, 64 << 20, step)) {
        node.insert(SORTED, 0, 35);
        node.disk.crashAfter(step / 4);
        boolean acknowledged = true;
        try {
          node.partition.drop();
        } catch (SqlException e) {
          acknowledged = false;
        }
        crashed = node.disk.hasCrashed();
        SimulatedDisk next = node.disk.afterPowerLoss();
        node.engine.close();
        node.boot(next);
        node.partition = FakeFollowers.alone(node.engine.create(FOLDER));
        assertThat(node.read(SORTED))
            .isIn(acknowledged ? List.of(List.of()) : List.of(List.of(), range(0, 35)));
      }
    }
  }

  @Test
  void creationCanBeRepeatedAfterACrash() {
    Path other = FOLDER.resolveSibling("1");
    boolean crashed = true;
    for (int calls = 0; crashed; calls++) {
      try (TestNode node = new TestNode(SMALL, 64 << 20, calls)) {
        node.disk.crashAfter(calls);
        try {
          FakeFollowers.alone(node.engine.create(other));
        } catch (SqlException e) {
          assertThat(e).hasMessageContaining("crashed");
        }
        crashed = node.disk.hasCrashed();
        node.losePower();
        node.partition = FakeFollowers.alone(node.engine.create(other));
        node.insert(SORTED, 0, 3);
        assertThat(node.read(SORTED)).isEqualTo(range(0, 3));
      }
    }
  }
}
