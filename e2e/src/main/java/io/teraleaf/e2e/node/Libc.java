package io.teraleaf.e2e.node;

import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;

/** Calls the system's C library, for what Java has no method for. */
public final class Libc {
  private Libc() {}

  /** For a function that gives an {@code int}, which is negative if it has failed. */
  @SuppressWarnings("restricted")
  public static int call(String function, FunctionDescriptor signature, Object... arguments)
      throws IOException {
    Linker linker = Linker.nativeLinker();
    int result;
    try {
      result =
          (int)
              linker
                  .downcallHandle(linker.defaultLookup().findOrThrow(function), signature)
                  .invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IOException("Cannot call " + function, e);
    }
    if (result < 0) {
      throw new IOException("The system's " + function + " failed");
    }
    return result;
  }
}
