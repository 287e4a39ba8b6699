package io.teraleaf.e2e.kubernetes.local;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * One new cgroup in each hierarchy. They lie below this process's, whose limits thus still hold.
 */
final class Cgroups implements AutoCloseable {
  private static final Path ROOT = Path.of("/sys/fs/cgroup");
  private static final int CPU_SHARES = 2048;

  private final List<Path> groups = new ArrayList<>();

  Cgroups(String name) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/self/cgroup"))) {
      String[] fields = line.split(":", 3);
      String controllers = fields[1].replace("name=", "");
      if (controllers.isEmpty()) {
        continue;
      }
      Path parent = ROOT.resolve(controllers + fields[2]);
      Path group = Files.createDirectory(parent.resolve(name));
      groups.add(group);
      if (List.of(controllers.split(",", -1)).contains("cpu")) {
        // By default, all of Kubernetes would weigh as much as one busy thread beside it.
        Files.writeString(group.resolve("cpu.shares"), Integer.toString(CPU_SHARES));
      }
      if (controllers.equals("cpuset")) {
        // A new cpuset has no processor and no memory, and takes no process until it does.
        for (String file : List.of("cpuset.cpus", "cpuset.mems")) {
          Files.writeString(group.resolve(file), Files.readString(parent.resolve(file)));
        }
      }
    }
  }

  static boolean areOfVersionOne() {
    return Files.exists(ROOT.resolve("cpuset/tasks"));
  }

  void admit(long pid) throws IOException {
    for (Path group : groups) {
      Files.writeString(group.resolve("cgroup.procs"), Long.toString(pid));
    }
  }

  /** Their processes must have ended. */
  @Override
  public void close() throws IOException {
    for (Path group : groups) {
      try (Stream<Path> tree = Files.walk(group)) {
        for (Path folder : tree.filter(Files::isDirectory).toList().reversed()) {
          Files.deleteIfExists(folder);
        }
      }
    }
  }
}
