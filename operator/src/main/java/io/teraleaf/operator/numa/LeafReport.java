package io.teraleaf.operator.numa;

import io.teraleaf.operator.database.Row;

/**
 * What a leaf says that it got, or said last if it is offline.
 *
 * @param node the Kubernetes node
 * @param cpuNodes empty if it could not tell
 */
public record LeafReport(
    boolean online, String node, int cpus, String cpuNodes, String memoryNodes, boolean aligned) {
  /** From a row of {@code information_schema.LEAVES}. */
  public static LeafReport of(Row row) {
    return new LeafReport(
        row.text("STATE").equals("online"),
        row.text("HOST_NAME"),
        (int) row.number("CPUS"),
        row.text("CPU_NODES"),
        row.text("MEMORY_NODES"),
        row.flag("NUMA_ALIGNED"));
  }

  boolean hasCpusInOneNode() {
    return cpuNodes.matches("[0-9]+");
  }
}
