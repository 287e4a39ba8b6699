package io.teraleaf.cluster.threads;

import io.teraleaf.core.error.SqlException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Runs blocking calls side by side. */
public final class Parallel {
  private Parallel() {}

  /** Waits for every call, even after one has failed, and then throws the first failure. */
  public static <T> void forEach(Collection<T> items, Consumer<T> call) {
    List<RuntimeException> failures = attemptEach(items, call);
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  /** Waits for every call and gives the failures. One of the calls runs on the caller's thread. */
  public static <T> List<RuntimeException> attemptEach(Collection<T> items, Consumer<T> call) {
    if (items.size() <= 1) {
      return attemptInTurn(items, call);
    }
    List<CompletableFuture<Void>> calls = new ArrayList<>(items.size());
    for (T item : items) {
      boolean last = calls.size() == items.size() - 1;
      calls.add(
          CompletableFuture.runAsync(
              () -> call.accept(item), last ? Runnable::run : Thread::startVirtualThread));
    }
    List<RuntimeException> failures = new ArrayList<>();
    for (CompletableFuture<Void> running : calls) {
      try {
        running.join();
      } catch (CompletionException e) {
        failures.add(
            switch (e.getCause()) {
              case RuntimeException cause -> cause;
              case OutOfMemoryError cause -> SqlException.outOfMemory(cause);
              case null, default -> e;
            });
      }
    }
    return failures;
  }

  /** As {@link #attemptEach}, for calls that take less time than starting a thread. */
  public static <T> List<RuntimeException> attemptInTurn(Collection<T> items, Consumer<T> call) {
    List<RuntimeException> failures = new ArrayList<>(0);
    for (T item : items) {
      try {
        call.accept(item);
      } catch (RuntimeException e) {
        failures.add(e);
      } catch (OutOfMemoryError e) {
        failures.add(SqlException.outOfMemory(e));
      }
    }
    return failures;
  }
}
