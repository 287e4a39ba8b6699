package io.teraleaf.core.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SimulatedDiskTest {
  private static final Path FOLDER = Path.of("/data");
  private static final Path FILE = FOLDER.resolve("file");
  private static final byte[] BYTES = {1, 2, 3, 4};

  private static SimulatedDisk diskWithFolder(long seed) {
    SimulatedDisk disk = new SimulatedDisk(seed);
    disk.createDirectories(FOLDER);
    return disk;
  }

  @Test
  void powerLossKeepsSyncedBytesAndAnyAmountOfTheRest() {
    Set<Long> sizes = new HashSet<>();
    for (long seed = 0; seed < 100; seed++) {
      SimulatedDisk disk = diskWithFolder(seed);
      try (Disk.Output file = disk.create(FILE)) {
        file.append(BYTES, 0, 4);
        file.sync();
        disk.syncDirectory(FOLDER);
        file.append(BYTES, 0, 2);
      }
      SimulatedDisk killed = disk.afterKill();
      assertThat(killed.size(FILE)).isEqualTo(6);
      SimulatedDisk next = killed.afterPowerLoss();
      assertThat(next.readAll(FILE)).startsWith(BYTES);
      sizes.add(next.size(FILE));
    }
    assertThat(sizes).containsExactlyInAnyOrder(4L, 5L, 6L);
  }

  @Test
  void unsyncedRenameIsKeptOrLostAsAWhole() {
    Path renamed = FOLDER.resolve("renamed");
    Set<List<Path>> outcomes = new HashSet<>();
    for (long seed = 0; seed < 30; seed++) {
      SimulatedDisk disk = diskWithFolder(seed);
      disk.replace(FILE, BYTES);
      disk.rename(FILE, renamed);
      outcomes.add(disk.afterPowerLoss().files());
    }
    assertThat(outcomes).isEqualTo(Set.of(List.of(FILE), List.of(renamed)));
  }

  @Test
  void everyCallFailsFromTheChosenOneOn() {
    SimulatedDisk disk = diskWithFolder(1);
    disk.crashAfter(1);
    assertThat(disk.list(FOLDER)).isEmpty();
    assertThatThrownBy(() -> disk.list(FOLDER)).hasMessageContaining("crashed");
    assertThatThrownBy(() -> disk.create(FILE)).hasMessageContaining("crashed");
  }

  @Test
  void mappingOutlivesItsFileAndIsReportedUntilClosed() {
    SimulatedDisk disk = diskWithFolder(1);
    disk.replace(FILE, BYTES);
    Disk.Mapping mapping = disk.map(FILE);
    disk.delete(FILE);
    assertThat(mapping.memory().toArray(ValueLayout.JAVA_BYTE)).isEqualTo(BYTES);
    assertThat(disk.openHandles()).containsExactly("mapping " + FILE);
    mapping.close();
    assertThat(disk.openHandles()).isEmpty();
  }
}
