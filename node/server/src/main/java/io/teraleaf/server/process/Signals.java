package io.teraleaf.server.process;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/**
 * Takes over signals. A shutdown hook cannot choose the exit status, or keep the other hooks
 * waiting. The JDK's class for this is reached by reflection, as naming it is a warning that cannot
 * be suppressed.
 */
public final class Signals {
  private Signals() {}

  /** Runs the action, on a thread of its own, at each signal of a name such as {@code TERM}. */
  public static void on(String name, Runnable action) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handler = Class.forName("sun.misc.SignalHandler");
      MethodHandle run =
          MethodHandles.publicLookup()
              .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
              .bindTo(action);
      signal
          .getMethod("handle", signal, handler)
          .invoke(
              null,
              signal.getConstructor(String.class).newInstance(name),
              MethodHandleProxies.asInterfaceInstance(
                  handler, MethodHandles.dropArguments(run, 0, signal)));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("Cannot handle SIG" + name, e);
    }
  }
}
