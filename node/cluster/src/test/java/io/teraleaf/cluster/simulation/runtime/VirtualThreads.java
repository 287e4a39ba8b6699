package io.teraleaf.cluster.simulation.runtime;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;

/** The two things that the simulation needs of the JDK's internals. */
final class VirtualThreads {
  private static final Constructor<?> CREATE;
  private static final java.lang.reflect.Method CONTAINER_OF;
  private static final java.lang.reflect.Method REMOVE;

  static {
    try {
      CREATE =
          Class.forName("java.lang.VirtualThread")
              .getDeclaredConstructor(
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
