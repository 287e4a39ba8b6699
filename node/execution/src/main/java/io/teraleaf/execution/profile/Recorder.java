package io.teraleaf.execution.profile;

/**
 * One thread's pen for a profile. A thread runs several operators in turn, so it times laps: each
 * goes to the operator that has just worked. It does nothing unless the query is profiled.
 */
public final class Recorder {
  private final boolean enabled;
  private final String kernelSet;
  private long lapStart;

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
      lapStart = now;
    }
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
