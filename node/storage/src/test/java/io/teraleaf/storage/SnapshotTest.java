package io.teraleaf.storage;

import static io.teraleaf.core.error.ErrorCode.SHUTTING_DOWN;
import static io.teraleaf.core.error.ErrorCode.SNAPSHOT_TOO_OLD;
import static io.teraleaf.storage.TestNode.FOLDER;
import static io.teraleaf.storage.TestNode.SMALL;
import static io.teraleaf.storage.TestNode.SORTED;
import static io.teraleaf.storage.TestNode.assertFails;
import static io.teraleaf.storage.TestNode.ids;
import static io.teraleaf.storage.TestNode.range;
import static io.teraleaf.storage.TestNode.sorted;
import static org.assertj.core.api.Assertions.assertThat;

import io.teraleaf.core.vector.LongVector;
import io.teraleaf.storage.table.BatchRows;
import io.teraleaf.storage.table.ReadView;
import io.teraleaf.storage.table.TableSnapshot;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
  private final TestNode node = new TestNode(SMALL);

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void commitsThatArriveOutOfOrderAreSeenByTheirTimestamps() {
    Random random = new Random(3);
    Map<Long, Long> timestamps = new HashMap<>();
    List<Long> ids = new ArrayList<>(range(0, 60));
    ids.forEach(
        id -> timestamps.put(id, node.partition.prepare(node.write(SORTED, id, id + 1), 0)));
    for (int i = 0; i < 50; i++) {
      Collections.swap(ids, i, i + random.nextInt(10));
    }
    for (long id : ids) {
      node.partition.commitPrepared(id + 1, timestamps.get(id));
      if (random.nextInt(20) == 0) {
        node.partition.optimize(SORTED.id(), OptimizeMode.FULL);
      }
    }
    for (long id : ids) {
      assertThat(sorted(node.read(SORTED, ReadView.at(timestamps.get(id)))))
          .isEqualTo(range(0, id + 1));
    }
  }

  @Test
  void snapshotsCopyNeitherBufferedRowsNorTheListOfSegments() {
    node.insert(SORTED, 0, 64);
    long early = node.insert(SORTED, 64, 66);
    node.insert(SORTED, 66, 68);
    try (TableSnapshot old = node.partition.snapshot(SORTED.id(), ReadView.at(early), null);
        TableSnapshot recent = node.partition.snapshot(SORTED.id(), node.now(), null)) {
      assertThat(old.segments()).isEqualTo(recent.segments());
      assertThat(firstArray(old)).isSameAs(firstArray(recent));
      node.insert(SORTED, 68, 75);
      assertThat(sorted(ids(SORTED, old))).isEqualTo(range(0, 66));
      assertThat(sorted(ids(SORTED, recent))).isEqualTo(range(0, 68));
    }
  }

  private static long[] firstArray(TableSnapshot snapshot) {
    return ((LongVector) ((BatchRows) snapshot.memoryRows().getFirst()).rows().column(0)).values();
  }

  @ParameterizedTest
  @ValueSource(strings = {"release", "crash", "shutdown"})
  void replacedVersionIsKeptUntilItIsAClearError(String end) {
    ReadView old = ReadView.at(node.insert(SORTED, 0, 35));
    node.insert(SORTED, 35, 38);
    node.partition.optimize(SORTED.id(), OptimizeMode.FULL);
    node.partition.releaseBefore(old.timestamp());
    assertThat(sorted(node.read(SORTED, old))).isEqualTo(range(0, 35));
    switch (end) {
      case "release" -> node.partition.releaseBefore(node.clock.next());
      case "crash" -> node.losePower();
      default -> node.restart(node.disk);
    }
    assertFails(SNAPSHOT_TOO_OLD, "shop.t1", () -> node.read(SORTED, old));
    assertThat(node.read(SORTED)).isEqualTo(range(0, 38));
    assertThat(node.files(".segment")).hasSize(2);
    assertThat(node.budget.usedBytes()).isZero();
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge", "table", "partition"})
  void filesOutliveTheirLastReaderAndNoLonger(String removal) {
    node.insert(SORTED, 0, 64);
    List<Path> files = node.files(".segment");
    TableSnapshot snapshot = node.partition.snapshot(SORTED.id(), node.now(), null);
    switch (removal) {
      case "merge" -> node.partition.optimize(SORTED.id(), OptimizeMode.FULL);
      case "table" -> node.partition.dropTable(SORTED.id());
      default -> node.partition.drop();
    }
    node.partition.releaseBefore(node.clock.next());
    assertThat(node.disk.files()).containsAll(files);
    assertThat(sorted(ids(SORTED, snapshot))).isEqualTo(range(0, 64));
    snapshot.close();
    snapshot.close();
    assertThat(node.disk.files()).doesNotContainAnyElementsOf(files);
    assertThat(node.disk.exists(FOLDER)).isEqualTo(!removal.equals("partition"));
  }

  @Test
  void closedPartitionServesOnlyItsOpenSnapshots() {
    node.insert(SORTED, 0, 35);
    try (TableSnapshot snapshot = node.partition.snapshot(SORTED.id(), node.now(), null)) {
      node.partition.close();
      assertThat(sorted(ids(SORTED, snapshot))).isEqualTo(range(0, 35));
    }
    assertFails(SHUTTING_DOWN, () -> node.read(SORTED));
    assertFails(SHUTTING_DOWN, () -> node.insert(SORTED, 0, 1));
    assertFails(SHUTTING_DOWN, node.partition::inDoubt);
  }
}
