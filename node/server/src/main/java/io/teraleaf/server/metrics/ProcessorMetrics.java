package io.teraleaf.server.metrics;

import io.teraleaf.core.hardware.Affinity;
import io.teraleaf.core.hardware.Processors;

/** What a leaf computes with. */
public final class ProcessorMetrics {
  private ProcessorMetrics() {}

  public static void read(Readings out, Processors processors) {
    out.gauge("scan_threads", processors.threads(), "The size of the scan pool.");
    out.gauge(
        "vector_width_bytes",
        processors.vectorBits() / Byte.SIZE,
        "The width of the kernels; 0 if they are scalar.");
    processors.affinity().ifPresent(affinity -> readAffinity(out, affinity));
  }

  private static void readAffinity(Readings out, Affinity affinity) {
    out.gauge("cpus", affinity.cpus(), "CPUs that the leaf may run on.");
    out.gauge("physical_cores", affinity.physicalCores(), "Physical cores of those CPUs.");
    out.gauge(
        "numa_aligned",
        affinity.isAligned() ? 1 : 0,
        "Whether its CPUs and memory are all in one NUMA node.");
  }
}
