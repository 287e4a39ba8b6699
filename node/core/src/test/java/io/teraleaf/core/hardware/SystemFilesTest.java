package io.teraleaf.core.hardware;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SystemFilesTest {
  private static TwoSocketHost intact;
  @TempDir Path root;

  @BeforeAll
  static void writeFiles(@TempDir Path shared) {
    intact = new TwoSocketHost(shared);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0-27,56-83   | 0   |  56 | 28 | 0   | true
          28-55,84-111 | 1   |  56 | 28 | 1   | true
          1-27,56-83   | 0   |  55 | 28 | 0   | true
          1-27,57-83   | 0   |  54 | 27 | 0   | true
          30           | 1   |   1 |  1 | 1   | true
          0-111        | 0-1 | 112 | 56 | 0-1 | false
          27-28        | 0   |   2 |  2 | 0-1 | false
          28-55,84-111 | 0-1 |  56 | 28 | 1   | false
          28-55,84-111 | 0   |  56 | 28 | 1   | false
          """)
  void aProcessIsAlignedOnlyWithCpusAndMemoryOfOneNode(
      String cpuList, String memoryNodes, int cpus, int cores, String cpuNodes, boolean aligned) {
    Affinity affinity = intact.affinity(cpuList, memoryNodes).orElseThrow();
    assertThat(affinity).isEqualTo(new Affinity(cpus, cpuList, cores, cpuNodes, memoryNodes));
    assertThat(affinity.isAligned()).isEqualTo(aligned);
  }

  @Test
  void cpusThatAreNotOnlineDoNotCount() {
    assertThat(intact.affinity("0-447", "0-1"))
        .contains(new Affinity(112, "0-111", 56, "0-1", "0-1"));
  }

  @Test
  void aNodeOfMemoryAloneHasNoCpus() {
    TwoSocketHost host = new TwoSocketHost(root);
    host.write("sys/devices/system/node/online", "0-2");
    host.write("sys/devices/system/node/node2/cpulist", "");
    assertThat(host.affinity("3,59", "0,2")).contains(new Affinity(2, "3,59", 1, "0", "0,2"));
  }

  @Test
  void aKernelWithoutNumaOrCpusetsHasOneNode() throws IOException {
    new TwoSocketHost(root).write("proc/self/status", "Cpus_allowed_list:\t0-3");
    Files.move(root.resolve("sys/devices/system/node"), root.resolve("gone"));
    assertThat(SystemFiles.affinity(root)).contains(new Affinity(4, "0-3", 4, "0", "0"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "x", "3-1", "1,,2", "0-99999999999", "500"})
  void aListThatMakesNoSenseLeavesTheAffinityUnknown(String cpus) {
    assertThat(intact.affinity(cpus, "0")).isEmpty();
  }

  @Test
  void missingFilesLeaveTheAffinityUnknown() throws IOException {
    assertThat(SystemFiles.affinity(root)).isEmpty();
    TwoSocketHost host = new TwoSocketHost(root);
    Files.delete(root.resolve("sys/devices/system/cpu/cpu0/topology/thread_siblings_list"));
    assertThat(host.affinity("0-3", "0")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"'28-55,84-111', 56, 28", "0-111, 4, 4", "0-111, 100, 56", "garbled, 6, 6"})
  void aPartitionGoesToEachPhysicalCoreWithinTheQuota(String cpus, int usable, int cores) {
    Processors sized = Processors.sizedFrom(usable, 0, intact.affinity(cpus, "1"));
    assertThat(sized.threads()).isEqualTo(usable);
    assertThat(sized.cores()).isEqualTo(cores);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void thisMachineHasTheCpusThatTheJvmCounts() {
    Affinity affinity = SystemFiles.affinity(Path.of("/")).orElseThrow();
    assertThat(affinity.cpus()).isGreaterThanOrEqualTo(Runtime.getRuntime().availableProcessors());
    assertThat(affinity.physicalCores()).isBetween(1, affinity.cpus());
  }
}
