package io.teraleaf.server.fuzz;

import com.sun.management.ThreadMXBean;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.io.IOException;
import java.lang.management.ManagementFactory;

/** Gives one input to a target, and watches what that allocates. Jazzer enters here. */
public final class Trial {
  /** Garbage counts too. Inputs are a few kB. */
  private static final long MAX_ALLOCATED_BYTES = 256 << 20;

  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  private static Target fuzzed;

  private Trial() {}

  public static void fuzzerInitialize(String[] arguments) {
    fuzzed = Target.named(arguments[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    run(fuzzed, input);
  }

  static boolean run(Target target, byte[] input) throws IOException {
    long before = THREADS.getTotalThreadAllocatedBytes();
    boolean accepted = target.read(input);
    long allocated = THREADS.getTotalThreadAllocatedBytes() - before;
    if (allocated > MAX_ALLOCATED_BYTES) {
      // The first time may have paid for loading and instrumenting classes.
      before = THREADS.getTotalThreadAllocatedBytes();
      target.read(input);
      allocated = THREADS.getTotalThreadAllocatedBytes() - before;
    }
    if (allocated > MAX_ALLOCATED_BYTES) {
      throw new AssertionError(input.length + " bytes made it allocate " + allocated);
    }
    return accepted;
  }

  /** The verdict on an error: false, unless it only wraps a bug. */
  static boolean refused(SqlException error) {
    if (error.code() == ErrorCode.INTERNAL) {
      throw error;
    }
    return false;
  }
}
