package io.teraleaf.core.hardware;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;

/**
 * Where Linux lets a process run and allocate. The lists are in the kernel's form, as in {@code
 * 0-27,56-83}.
 *
 * @param physicalCores the cores that have at least one of the CPUs
 * @param cpuNodes the NUMA nodes of the CPUs
 * @param memoryNodes the NUMA nodes from which its memory may come
 */
public record Affinity(
    int cpus, String cpuList, int physicalCores, String cpuNodes, String memoryNodes) {
  /** Whether one NUMA node has all of the CPUs and the memory. */
  public boolean isAligned() {
    return cpuNodes.equals(memoryNodes) && cpuNodes.matches("[0-9]+");
  }

  void write(ByteWriter out) {
    out.writeCount(cpus);
    out.writeString(cpuList);
    out.writeCount(physicalCores);
    out.writeString(cpuNodes);
    out.writeString(memoryNodes);
  }

  static Affinity read(ByteReader in) {
    return new Affinity(
        in.readCount(), in.readString(), in.readCount(), in.readString(), in.readString());
  }
}
