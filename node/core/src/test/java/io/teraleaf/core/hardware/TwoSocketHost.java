package io.teraleaf.core.hardware;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The {@code /proc} and {@code /sys} of a host with two Xeon Platinum 8180. Node 0 has CPUs 0-27
 * and 56-83, node 1 has 28-55 and 84-111, and CPUs n and n + 56 share a core.
 */
public final class TwoSocketHost {
  private static final int CORES = 56;

  private final Path root;

  public TwoSocketHost(Path root) {
    this.root = root;
    write("sys/devices/system/cpu/online", "0-111");
    write("sys/devices/system/node/online", "0-1");
    write("sys/devices/system/node/node0/cpulist", "0-27,56-83");
    write("sys/devices/system/node/node1/cpulist", "28-55,84-111");
    for (int cpu = 0; cpu < 2 * CORES; cpu++) {
      write(
          "sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list",
          cpu % CORES + "," + (cpu % CORES + CORES));
    }
  }

  /** What a process finds that is allowed these CPUs and memory nodes. */
  public Optional<Affinity> affinity(String cpus, String memoryNodes) {
    write(
        "proc/self/status",
        "Name:\tjava\nCpus_allowed:\tffff\nCpus_allowed_list:\t%s\nMems_allowed_list:\t%s"
            .formatted(cpus, memoryNodes));
    return SystemFiles.affinity(root);
  }

  /** A leaf that was given 55 CPUs of a socket, by a kubelet that keeps CPU 0 for the system. */
  public Processors leafOnSocket(int socket) {
    String cpus = socket == 0 ? "1-27,56-83" : "28-55,84-110";
    return Processors.sizedFrom(55, 512, affinity(cpus, Integer.toString(socket)));
  }

  void write(String name, String content) {
    Path file = root.resolve(name);
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, content + "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
