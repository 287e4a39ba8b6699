package io.teraleaf.execution.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.teraleaf.core.io.SimulatedDisk;
import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.RandomColumns;
import io.teraleaf.execution.TestResources;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SpillFileTest {
  private static final Path FOLDER = Path.of("/spill");

  private final SimulatedDisk disk = new SimulatedDisk(0);
  private final MemoryBudget memory = MemoryBudget.root("the test", 1 << 20);

  private SpillSpace spaceIn(SpillFolder folder) {
    return SpillSpace.ofQuery(folder, memory, () -> false);
  }

  @Test
  void eachPartGivesBackItsBatches() {
    Random random = new Random(1);
    List<List<List<Value>>> parts = List.of(new ArrayList<>(), new ArrayList<>(), List.of());
    try (SpillSpace space = spaceIn(TestResources.spillFolder(disk))) {
      SpillFile file = space.newFile();
      for (int round = 0; round < 200; round++) {
        Batch batch = RandomColumns.batch(random, RandomColumns.TYPES, 1 + random.nextInt(100));
        file.write(round % 2, batch);
        parts.get(round % 2).addAll(RandomColumns.rows(batch));
      }
      for (int part = 0; part < parts.size(); part++) {
        List<List<Value>> rows = new ArrayList<>();
        file.read(part).forEach(batch -> rows.addAll(RandomColumns.rows(batch)));
        assertThat(rows).isEqualTo(parts.get(part));
      }
    }
    assertThat(disk.files()).isEmpty();
  }

  @Test
  void filesTakeAtMostHalfOfTheFreeRoom() {
    long room = 4 << 20;
    SpillFolder folder = new SpillFolder(disk, FOLDER, () -> room - disk.usedBytes());
    Batch rows = Batch.of(LongVector.of(new Random(1).longs(10_000).toArray()));
    try (SpillSpace space = spaceIn(folder)) {
      SpillFile file = space.newFile();
      assertThatThrownBy(() -> IntStream.range(0, 100).forEach(_ -> file.write(0, rows)))
          .hasMessageContaining("half of its free room");
      assertThat(disk.usedBytes()).isBetween(room / 2 - 100_000, room / 2);
      assertThat(folder.usedBytes()).isEqualTo(disk.usedBytes());
    }
    assertThat(folder.usedBytes()).isZero();
  }

  @Test
  void anEarlierProcessesFilesAreDeletedButNotThoseInUse() {
    SpillFile _ = spaceIn(TestResources.spillFolder(disk)).newFile();
    SimulatedDisk restarted = disk.afterKill();
    SpillFolder folder = TestResources.spillFolder(restarted);
    assertThat(restarted.files()).hasSize(1);
    folder.clearLeftovers();
    assertThat(restarted.files()).isEmpty();
    try (SpillSpace space = spaceIn(folder)) {
      SpillFile _ = space.newFile();
      folder.clearLeftovers();
      assertThat(restarted.files()).hasSize(1);
    }
  }
}
