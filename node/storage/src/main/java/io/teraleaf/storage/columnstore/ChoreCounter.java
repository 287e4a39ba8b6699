package io.teraleaf.storage.columnstore;

import io.teraleaf.storage.table.Chores;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Counts one kind of a table's background work. One thread at a time does it, and any may look. */
public final class ChoreCounter {
  private final AtomicLong done = new AtomicLong();
  private volatile boolean running;

  public <T> T count(Supplier<T> chore) {
    running = true;
    try {
      T result = chore.get();
      done.incrementAndGet();
      return result;
    } finally {
      running = false;
    }
  }

  public Chores read(boolean due) {
    return running ? new Chores(1, 0, done.get()) : new Chores(0, due ? 1 : 0, done.get());
  }
}
