package io.teraleaf.cluster.simulation.runtime;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** Whatever thread or pool is asked for, it belongs to the caller's simulated process. */
public final class Threads {
  private static final int CORES = 2;

  private Threads() {}

  @Replaces(Thread.class)
  public static Thread startVirtualThread(Runnable task) {
    return start(Thread.ofVirtual(), task);
  }

  @Replaces(Thread.Builder.class)
  public static Thread start(Thread.Builder builder, Runnable task) {
    Thread thread = unstarted(builder, task);
    thread.start();
    return thread;
  }

  @Replaces(Thread.Builder.class)
  public static Thread unstarted(Thread.Builder builder, Runnable task) {
    return Strand.current().process.newThread(builder.unstarted(task).getName(), task);
  }

  @Replaces(Thread.Builder.class)
  public static ThreadFactory factory(Thread.Builder builder) {
    return task -> unstarted(builder, task);
  }

  @Replaces(Executors.class)
  public static ExecutorService newFixedThreadPool(int threads, ThreadFactory factory) {
    return new Pool(threads, factory, new ThreadPoolExecutor.AbortPolicy());
  }

  @Replaces(Executors.class)
  public static ExecutorService newVirtualThreadPerTaskExecutor() {
    return newFixedThreadPool(Integer.MAX_VALUE, factory(Thread.ofVirtual()));
  }

  @Replaces(Runtime.class)
  public static int availableProcessors(Runtime runtime) {
    return CORES;
  }
}
