package io.teraleaf.execution.load;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The threads on which a node's large writes convert their rows. They end by themselves when idle.
 * The queue is bounded by the look-ahead of the running statements.
 */
public final class WriteThreads {
  private static final int IDLE_SECONDS = 10;

  private final ThreadPoolExecutor pool;

  public WriteThreads(int count) {
    pool =
        new ThreadPoolExecutor(
            count,
            count,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("teraleaf-write-", 0).factory());
    pool.allowCoreThreadTimeOut(true);
  }

  int count() {
    return pool.getCorePoolSize();
  }

  void execute(Runnable task) {
    pool.execute(task);
  }
}
