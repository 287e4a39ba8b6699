package io.teraleaf.cluster.simulation.runtime;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.util.function.Supplier;

/** What the simulation needs of the JDK's internals. */
final class VirtualThreads {
  private static final Constructor<?> CREATE;
  private static final java.lang.reflect.Method CONTAINER_OF;
  private static final java.lang.reflect.Method REMOVE;

  private static final java.lang.reflect.Method PIN;
  private static final java.lang.reflect.Method UNPIN;
  private static final VarHandle STATE;
  private static final int BLOCKED;
  private static final int UNBLOCKED;

  static {
    try {
      Class<?> type = Class.forName("java.lang.VirtualThread");
      MethodHandles.Lookup inside = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
      STATE = inside.findVarHandle(type, "state", int.class);
      BLOCKED = (int) inside.findStaticVarHandle(type, "BLOCKED", int.class).get();
      UNBLOCKED = (int) inside.findStaticVarHandle(type, "UNBLOCKED", int.class).get();
      Class<?> continuation = Class.forName("jdk.internal.vm.Continuation");
      PIN = continuation.getMethod("pin");
      UNPIN = continuation.getMethod("unpin");
      CREATE =
          type.getDeclaredConstructor(
              java.util.concurrent.Executor.class, String.class, int.class, Runnable.class);
      CONTAINER_OF = Thread.class.getDeclaredMethod("threadContainer");
      REMOVE = CONTAINER_OF.getReturnType().getDeclaredMethod("remove", Thread.class);
      AccessibleObject.setAccessible(new AccessibleObject[] {CREATE, CONTAINER_OF, REMOVE}, true);
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new IllegalStateException(
          "The simulation needs JDK 25 with --add-opens for java.lang and jdk.internal.vm", e);
    }
  }

  private VirtualThreads() {}

  static Thread create(java.util.concurrent.Executor scheduler, String name, Runnable task) {
    try {
      return (Thread) CREATE.newInstance(scheduler, name, 0, task);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Whether it has left its carrier to wait for a real monitor, and has not run since. */
  static boolean isAtMonitor(Thread thread) {
    int state = (int) STATE.getVolatile(thread);
    return state == BLOCKED || state == UNBLOCKED;
  }

  /** Any wait in the work holds up the carrier, and so passes unseen by the scheduler. */
  static <T> T pinned(Supplier<T> work) {
    try {
      PIN.invoke(null);
      try {
        return work.get();
      } finally {
        UNPIN.invoke(null);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The JDK lists each thread until it ends, which would keep a killed process in memory. */
  static void untrack(Thread thread) {
    try {
      Object container = CONTAINER_OF.invoke(thread);
      if (container != null) {
        REMOVE.invoke(container, thread);
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
