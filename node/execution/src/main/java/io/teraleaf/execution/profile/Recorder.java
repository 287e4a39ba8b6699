package io.teraleaf.execution.profile;

import org.jspecify.annotations.Nullable;

/**
 * One thread's pen for a profile. A thread runs several operators in turn, so it times laps: each
 * goes to the operator that has just worked. It does nothing unless the query is profiled.
 */
public final class Recorder {
  private final boolean enabled;
  private final String kernelSet;
  private long lapStart;
  private @Nullable OperatorStats scan;
  private int partition;

  /** {@code kernelSet} is {@link Kernels#name()}. */
  public Recorder(boolean enabled, String kernelSet) {
    this.enabled = enabled;
    this.kernelSet = kernelSet;
  }

  public void start() {
    if (enabled) {
      lapStart = System.nanoTime();
    }
  }

  public void lap(OperatorStats stats, long rowsGiven) {
    if (enabled) {
      long now = System.nanoTime();
      stats.add(rowsGiven, now - lapStart);
      if (scan != null) {
        scan.addInPartition(partition, 0, scan.equals(stats) ? rowsGiven : 0, now - lapStart);
      }
      lapStart = now;
    }
  }

  /** Books the laps from now on, whichever operator they go to, also to a scan's partition. */
  public void enterPartition(OperatorStats scanStats, int number, long rowsRead) {
    if (enabled) {
      scan = scanStats;
      partition = number;
      scanStats.addInPartition(number, rowsRead, 0, 0);
    }
  }

  public void leavePartition() {
    scan = null;
  }

  public void count(OperatorStats stats, String counter, long amount) {
    if (enabled) {
      stats.count(counter, amount);
    }
  }

  /** Notes a way of working that is the same with and without SIMD. */
  public void kernel(OperatorStats stats, String name) {
    label(stats, "kernels", name);
  }

  /** Notes a kernel that has a SIMD form, and which form ran. */
  public void twinKernel(OperatorStats stats, String name) {
    if (enabled) {
      kernel(stats, name + "/" + kernelSet);
    }
  }

  public void label(OperatorStats stats, String label, String value) {
    if (enabled) {
      stats.label(label, value);
    }
  }
}
