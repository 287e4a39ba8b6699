package io.teraleaf.core.hardware;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Reads this process's {@link Affinity} from {@code /proc} and {@code /sys}. */
public final class SystemFiles {
  private static final System.Logger LOG = System.getLogger(SystemFiles.class.getName());

  private final Path status;
  private final Path cpuFolder;
  private final Path nodeFolder;

  private SystemFiles(Path root) {
    status = root.resolve("proc/self/status");
    cpuFolder = root.resolve("sys/devices/system/cpu");
    nodeFolder = root.resolve("sys/devices/system/node");
  }

  /** Empty on other systems than Linux, and where a sandbox hides or garbles the files. */
  public static Optional<Affinity> affinity(Path root) {
    SystemFiles files = new SystemFiles(root);
    if (!Files.exists(files.status)) {
      return Optional.empty();
    }
    try {
      return Optional.of(files.read());
    } catch (IOException e) {
      LOG.log(Level.WARNING, "Cannot tell this node's cores and NUMA nodes: " + e);
      return Optional.empty();
    }
  }

  private Affinity read() throws IOException {
    // The process's name is in there, in any encoding.
    List<String> lines = Files.readAllLines(status, StandardCharsets.ISO_8859_1);
    BitSet cpus = field(lines, "Cpus_allowed_list:").orElseGet(BitSet::new);
    // The mask may name CPUs that could be plugged in.
    cpus.and(list(cpuFolder.resolve("online")));
    if (cpus.isEmpty()) {
      throw new IOException(status + " allows no CPU that is online");
    }
    BitSet nodes = new BitSet();
    BitSet cpuNodes = new BitSet();
    if (Files.exists(nodeFolder)) {
      nodes = list(nodeFolder.resolve("online"));
      for (int node : nodes.stream().toArray()) {
        cpuNodes.set(node, list(nodeFolder.resolve("node" + node + "/cpulist")).intersects(cpus));
      }
    } else {
      // A kernel without NUMA has one node, and no folder for it.
      nodes.set(0);
      cpuNodes.set(0);
    }
    return new Affinity(
        cpus.cardinality(),
        IdList.format(cpus),
        physicalCores(cpus),
        IdList.format(cpuNodes),
        IdList.format(field(lines, "Mems_allowed_list:").orElse(nodes)));
  }

  private int physicalCores(BitSet cpus) throws IOException {
    BitSet counted = new BitSet();
    int cores = 0;
    for (int cpu : cpus.stream().toArray()) {
      if (!counted.get(cpu)) {
        counted.or(list(cpuFolder.resolve("cpu" + cpu + "/topology/thread_siblings_list")));
        cores++;
      }
    }
    return cores;
  }

  private static Optional<BitSet> field(List<String> lines, String name) throws IOException {
    for (String line : lines) {
      if (line.startsWith(name)) {
        return Optional.of(IdList.parse(line.substring(name.length())));
      }
    }
    return Optional.empty();
  }

  private static BitSet list(Path file) throws IOException {
    return IdList.parse(Files.readString(file));
  }
}
